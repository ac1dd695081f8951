"""Words a question about a call: its effect first, and the exact call to fold beneath it."""

import difflib
import json
from typing import NamedTuple
from urllib.parse import urlsplit

from brain.agent.claude import TOOL_PREFIX
from brain.agent.claude.hooks import Json
from brain.agent.tools.base import preview
from brain.agent.tools.policy import MAX_NOTES_UNASKED, Effect
from brain.locales import Translator
from brain.text import code, code_block, visible


class Question(NamedTuple):
    text: str  # Markdown.
    details: str | None = None  # The exact call, unless `text` shows all of it.


def for_other_tool(i18n: Translator, tool: str, arguments: Json) -> Question:
    """Word a call to a tool that is not ours. The model's own account of it is left out."""
    may_i, exact = i18n.gettext("May I do this?"), exact_call(tool, arguments)
    match tool, arguments:
        case "Bash", {"command": str(command)}:
            is_plain = set(arguments) <= {"command", "description"}
            text = i18n.gettext("May I run this?") + f"\n{code_block(command)}"
            return Question(text, None if is_plain else exact)
        case "Edit", {"file_path": str(path)} if not arguments.get("replace_all"):
            # The fence's first line names the language.
            diff = code_block(as_diff(arguments)).replace("\n", "diff\n", 1)
            title = i18n.gettext("Change {file}:", file=code(path))
            return Question(f"{may_i}\n{title}\n{diff}")
        case "Write", {"file_path": str(path), "content": str(content)}:
            title = i18n.gettext("Write {file}:", file=code(path))
            return Question(f"{may_i}\n{title}\n{code_block(content)}")
        case "WebFetch", {"url": str(url)}:
            host = code(urlsplit(url).netloc.rpartition("@")[2] or "?")
            text = i18n.gettext("Open this address at {host}:", host=host) + f"\n{preview(url)}"
        case "WebSearch", {"query": str(query)}:
            text = i18n.gettext("Search the web for:") + f"\n{preview(query)}"
        case "Read" | "Grep" | "Glob", _:
            place = arguments.get("file_path") or arguments.get("path") or arguments["pattern"]
            text = i18n.gettext("Read {place}, outside the vault", place=code(str(place)))
        case _ if tool.startswith("mcp__"):
            _, server, name = tool.split("__", 2)
            text = i18n.gettext("Use {tool} of {server}", tool=code(name), server=code(server))
            text += f":\n{preview(_listed(arguments))}" if arguments else ""
        case _:
            text = i18n.gettext("Use {tool}", tool=code(tool))
    return Question(f"{may_i}\n{text}", exact)


def for_our_tool(
    i18n: Translator, effect: Effect, what: str, tool: str, arguments: Json
) -> Question:
    """Word a call to one of our tools, which has itself said `what` it would do."""
    reasons = {
        Effect.BULK: i18n.gettext(
            "This turn has reworked {count} notes already. Allow covers any further ones in it.",
            count=MAX_NOTES_UNASKED,
        ),
        Effect.ACTIVATE: i18n.gettext(
            "It would load from the web, or run code, whenever the note is opened."
        ),
        Effect.SCHEDULE_WEB: i18n.gettext("It would use the web each time, without asking."),
    }
    lines = [i18n.gettext("May I do this?"), what, reasons.get(effect)]
    return Question("\n".join(filter(None, lines)), exact_call(tool, arguments))


def exact_call(tool: str, arguments: Json) -> str:
    shown = {k: v for k, v in arguments.items() if (tool, k) != ("Bash", "description")}
    return visible(f"{tool.removeprefix(TOOL_PREFIX)}\n{_listed(shown)}".strip())


def as_diff(edit: Json) -> str:
    old, new = (edit[name].split("\n") for name in ("old_string", "new_string"))
    return "\n".join([*difflib.unified_diff(old, new, n=len(old), lineterm="")][2:])


def _listed(arguments: Json) -> str:
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in arguments.items()
    )
