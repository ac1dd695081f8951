"""Asking the owner about a call, and remembering an "Always"."""

import difflib
import json
from urllib.parse import urlsplit

from brain.agent import tools
from brain.agent.claude.hooks import Json
from brain.agent.gate.classify import folder_for_writing
from brain.agent.gate.grants import Grants
from brain.agent.gate.questions import Questions
from brain.locales import Translator
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import Trust
from brain.store.turns import CHAT, Turn
from brain.text import code, code_block

# Nobody reads more than this on a phone, and an unread call must not be approved.
CALL_MAX_CHARS = 20_000
WRITES = ("Write", "Edit")
# The conversation and the folder, for each workspace folder that the owner has opened to changes.
_OPENED = Fact[list[tuple[str | None, str]]]("workspace opened", [])


def rule_for(tool: str, arguments: Json) -> str | None:
    """Return what an "Always" would cover. It is narrow, and our own tools never get one."""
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
    """Show exactly what would run. The model's own account of a command is left out."""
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


class Consent:
    def __init__(
        self, settings: Settings, store: Store, i18n: Translator, questions: Questions
    ) -> None:
        self._settings, self._store, self._i18n = settings, store, i18n
        self._questions, self._grants = questions, Grants(store)

    async def given(self, turn: Turn, tool: str, arguments: Json, asker: str = "") -> bool:
        """Return whether the owner allows this call, now or by an earlier "Always"."""
        i18n = self._i18n
        # Outside content could have chosen this call, so an earlier "Always" does not speak for it.
        rule = rule_for(tool, arguments) if turn.trust is not Trust.OUTSIDE else None
        if tool in WRITES and turn.trust is not Trust.OUTSIDE:
            folder = str(folder_for_writing(self._settings, arguments["file_path"]))
            if turn.session == CHAT:
                return await self._opens(turn, folder, describe(tool, arguments))
            rule = f"Jobs write in: {folder}"
        if rule and self._grants.covers(rule):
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
        answer = await self._questions.ask(turn, "\n".join(lines), options)
        if answer == "always" and rule:
            self._grants.add(rule)
        return answer in ("allow", "always")

    async def _opens(self, turn: Turn, folder: str, call: str) -> bool:
        """Ask about changes in a folder. A yes covers the owner's turns for this conversation."""
        i18n, store = self._i18n, self._store
        if (turn.conversation, folder) in _OPENED.get(store):
            return True
        text = i18n.gettext(
            "May I change files in {folder} for the rest of this conversation? First:",
            folder=code(folder),
        )
        first = call if len(call) <= CALL_MAX_CHARS else f"{code_block(call[:2000])}\n…"
        options = {"allow": i18n.gettext("Allow"), "deny": i18n.gettext("Deny")}
        if await self._questions.ask(turn, f"{text}\n{first}", options) != "allow":
            return False
        kept = [each for each in _OPENED.get(store) if each[0] == turn.conversation]
        _OPENED.set(store, [*kept, (turn.conversation, folder)])
        return True
