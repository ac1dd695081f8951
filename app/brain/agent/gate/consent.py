"""Asking the owner about a call, and remembering an "Always"."""

import difflib
import json
import time
from typing import Any
from urllib.parse import urlsplit

from brain.agent import tools
from brain.agent.gate import approvals
from brain.agent.gate.classify import folder_for_writing
from brain.home import Home
from brain.store.origin import Trust
from brain.store.turns import CHAT, Turn
from brain.text import code, code_block

Json = dict[str, Any]
# Nobody reads more than this on a phone, and an unread call must not be approved.
CALL_MAX_CHARS = 20_000
WRITES = ("Write", "Edit")
# [conversation, folder] for each workspace folder that the owner has opened to changes.
_OPENED = "workspace opened"


def rule_for(tool: str, arguments: Json) -> str | None:
    """What an "Always" would cover. It is narrow, and our own tools never get one."""
    match tool:
        case "Bash":
            return f"Bash: {arguments['command']}"
        case "Read":
            return f"Read: {arguments['file_path']}"
        case "WebFetch":
            address = urlsplit(arguments["url"])
            # Parsers disagree about the host of an address that holds one of these.
            plain = not set(address.netloc) & set("@\\% \t")
            return f"WebFetch: {address.scheme}://{address.netloc}" if plain else None
    return tool if tool.startswith("mcp__") and not tool.startswith(tools.PREFIX) else None


def describe(tool: str, arguments: Json) -> str:
    """Exactly what would run. The model's own account of a command is left out."""
    shown = {n: v for n, v in arguments.items() if (tool, n) != ("Bash", "description")}
    lines = [code(tool.removeprefix(tools.PREFIX))]
    if tool == "Bash":
        lines.append(code_block(shown.pop("command")))
    elif tool == "Write":
        lines += [code(shown.pop("file_path")), code_block(shown.pop("content"))]
    elif tool == "Edit":
        # The fence's first line names the language.
        lines += [
            code(shown.pop("file_path")),
            code_block(as_diff(arguments)).replace("\n", "diff\n", 1),
        ]
        shown = {"replace_all": True} if arguments.get("replace_all") else {}
    for name, value in shown.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        lines += [code(name) + ":", code_block(text)]
    return "\n".join(lines)


def as_diff(edit: Json) -> str:
    old, new = (edit[name].split("\n") for name in ("old_string", "new_string"))
    return "\n".join([*difflib.unified_diff(old, new, n=len(old), lineterm="")][2:])


async def consents(home: Home, turn: Turn, tool: str, arguments: Json, asker: str = "") -> bool:
    i18n, store = home.i18n, home.store
    # Outside content could have chosen this call, so an earlier "Always" does not speak for it.
    rule = rule_for(tool, arguments) if turn.trust is not Trust.OUTSIDE else None
    if tool in WRITES and turn.trust is not Trust.OUTSIDE:
        folder = str(folder_for_writing(home.settings, arguments["file_path"]))
        if store.get("turns", turn.id)["session"] == CHAT:
            return await _opens(home, turn, folder, describe(tool, arguments))
        rule = f"Jobs write in: {folder}"
    if rule and store.row("SELECT 1 FROM grants WHERE rule = ?", rule):
        return True
    call = describe(tool, arguments)
    if len(call) > CALL_MAX_CHARS:
        return False
    lines = [*filter(None, [asker]), i18n.gettext("May I run this?"), call]
    options = {"allow": i18n.gettext("Allow"), "deny": i18n.gettext("Deny")}
    if rule:
        options["always"] = i18n.gettext("Always")
        lines.append(
            i18n.gettext("“Always” covers only this exact command.")
            if tool == "Bash"
            else i18n.gettext("“Always” covers only {rule}", rule=code(rule))
        )
    if turn.trust is Trust.OUTSIDE:
        lines.append(i18n.gettext("⚠️ I have just read words that are not yours."))
    answer = await approvals.ask(home, turn, "\n".join(lines), options)
    if answer == "always":
        store.run("INSERT OR IGNORE INTO grants (rule, at) VALUES (?, ?)", rule, time.time())
    return answer in ("allow", "always")


async def _opens(home: Home, turn: Turn, folder: str, call: str) -> bool:
    """One yes covers the owner's own turns, in that folder, until the conversation ends."""
    i18n, store = home.i18n, home.store
    conversation = store.get("turns", turn.id)["conversation"]
    if [conversation, folder] in store.recall(_OPENED, []):
        return True
    text = i18n.gettext(
        "May I change files in {folder} for the rest of this conversation? First:",
        folder=code(folder),
    )
    first = call if len(call) <= CALL_MAX_CHARS else f"{code_block(call[:2000])}\n…"
    options = {"allow": i18n.gettext("Allow"), "deny": i18n.gettext("Deny")}
    if await approvals.ask(home, turn, f"{text}\n{first}", options) != "allow":
        return False
    kept = [each for each in store.recall(_OPENED, []) if each[0] == conversation]
    store.remember(_OPENED, [*kept, [conversation, folder]])
    return True


async def answers(home: Home, turn: Turn, questions: list[Json]) -> dict[str, str] | None:
    """Put the agent's own questions to the owner, one by one. None if one goes unanswered."""
    given = {}
    for question in questions:
        options = question["options"]
        lines = [question["question"], ""]
        lines += [
            f"- **{o['label']}**: {o['description']}" for o in options if o.get("description")
        ]
        lines += ["", home.i18n.gettext("Press a button, or write your answer.")]
        labels = {option["label"]: option["label"] for option in options}
        answer = await approvals.ask(home, turn, "\n".join(lines), labels, takes_words=True)
        if answer == approvals.LAPSED:
            return None
        given[question["question"]] = answer
    return given
