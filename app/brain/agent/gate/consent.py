"""Asks the owner about a call, unless an earlier "Always" or "Allow" still speaks for it."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from brain.agent.claude import TOOL_PREFIX
from brain.agent.claude.hooks import Json
from brain.agent.claude.pane.client import Pane, PaneError
from brain.agent.gate.classify import folder_for_writing
from brain.agent.gate.grants import Grants
from brain.agent.gate.questions import Questions
from brain.agent.gate.results import server_of
from brain.agent.gate.wording import Question
from brain.locales import Translator
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import Trust
from brain.store.turns import CHAT, SHELL, Turn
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
    return tool if tool.startswith("mcp__") and not tool.startswith(TOOL_PREFIX) else None


class Consent:
    def __init__(
        self, settings: Settings, store: Store, i18n: Translator, questions: Questions
    ) -> None:
        self._settings, self._store, self._i18n = settings, store, i18n
        self._questions, self._grants = questions, Grants(store)
        # The turn and the folder of the last yes to changes in a mixed conversation.
        self._opened_for_turn: tuple[int, str] | None = None
        # For the latest conversation that needed to know: each MCP server's read-only tools.
        self._read_only: dict[tuple[str | None, str], set[str]] = {}

    async def given(self, turn: Turn, tool: str, arguments: Json, question: Question) -> bool:
        """Return whether the owner allows this call, now or by an earlier "Always"."""
        i18n, rule = self._i18n, None
        if tool in WRITES and turn.trust is Trust.OWNER:
            folder = str(folder_for_writing(self._settings, arguments["file_path"]))
            if turn.session == CHAT:
                return await self._opens(turn, folder, question)
            rule = f"Jobs write in: {folder}"
        rule = rule or rule_for(tool, arguments)
        if rule and not await self._always_holds(turn, tool):
            rule = None
        if rule and self._grants.covers(rule):
            return True
        if max(len(question.text), len(question.details or "")) > CALL_MAX_CHARS:
            return False
        lines = [question.text]
        options = {"allow": i18n.gettext("Allow"), "deny": i18n.gettext("Deny")}
        if rule:
            options["always"] = i18n.gettext("Always")
            lines.append(
                i18n.gettext("“Always” covers only this exact command.")
                if tool == "Bash"
                else i18n.gettext("“Always” covers only {rule}", rule=code(rule))
            )
        else:
            lines += self._warning(turn)
        answer = await self._questions.ask(
            turn, "\n".join(lines), options, details=question.details
        )
        if answer == "always" and rule:
            self._grants.add(rule)
        return answer in ("allow", "always")

    async def _always_holds(self, turn: Turn, tool: str) -> bool:
        """Whether no outside text that could misuse this tool has been read.

        Work in a project reads its own commands' output all the time, and a read-only server is
        told nothing that it could act on. So neither loses an "Always" to its own answers.
        """
        if turn.trust is Trust.OUTSIDE:
            return False
        if server := server_of(tool):
            is_alone = turn.outside == {server}
            return not turn.outside or (is_alone and await self._is_read_only(turn, server, tool))
        return turn.outside <= ({SHELL} if tool in ("Bash", *WRITES) else set())

    async def _is_read_only(self, turn: Turn, server: str, tool: str) -> bool:
        key, settings = (turn.conversation, server), self._settings
        if key not in self._read_only:
            config = settings.handover_dir / turn.session / "mcp.json"
            with suppress(PaneError, ValueError):
                pane = Pane(settings.pane_socket, turn.session)
                names = await pane.read_only_tools(config, server.removeprefix("mcp__"))
                known = {k: v for k, v in self._read_only.items() if k[0] == turn.conversation}
                # Claude Code spells a tool's name with these letters alone.
                self._read_only = known | {key: {re.sub(r"[^\w-]", "_", n) for n in names}}
        return tool.removeprefix(f"{server}__") in self._read_only.get(key, ())

    async def _opens(self, turn: Turn, folder: str, question: Question) -> bool:
        """Ask about changes in a folder, for the whole conversation or, if mixed, for this turn."""
        i18n, store, is_lasting = self._i18n, self._store, turn.outside <= {SHELL}
        if self._opened_for_turn == (turn.id, folder) or (
            is_lasting and (turn.conversation, folder) in _OPENED.get(store)
        ):
            return True
        if is_lasting:
            text = i18n.gettext(
                "May I change files in {folder} for the rest of this conversation? First:",
                folder=code(folder),
            )
        else:
            text = i18n.gettext(
                "May I change files in {folder} until I next reply? First:", folder=code(folder)
            )
        first = question.text.partition("\n")[2]
        if len(first) > CALL_MAX_CHARS:
            first = f"{code_block(first[:2000])}\n…"
        text = "\n".join([text, first, *([] if is_lasting else self._warning(turn))])
        details = question.details and question.details[:CALL_MAX_CHARS]
        options = {"allow": i18n.gettext("Allow"), "deny": i18n.gettext("Deny")}
        if await self._questions.ask(turn, text, options, details=details) != "allow":
            return False
        if is_lasting:
            kept = [each for each in _OPENED.get(store) if each[0] == turn.conversation]
            _OPENED.set(store, [*kept, (turn.conversation, folder)])
        else:
            self._opened_for_turn = turn.id, folder
        return True

    def _warning(self, turn: Turn) -> list[str]:
        if turn.trust is Trust.OUTSIDE or (turn.outside and turn.session != CHAT):
            return [self._i18n.gettext("⚠️ I have just read words that are not yours.")]
        text = self._i18n.gettext(
            "⚠️ This conversation holds words that are not yours. Allow it only if you asked for it."
        )
        return [text] if turn.outside else []
