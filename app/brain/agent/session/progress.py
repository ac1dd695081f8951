"""Records what a running turn has said and is doing, for a channel to show."""

import re
from itertools import count, takewhile
from pathlib import PurePosixPath
from typing import Any

from brain.agent.claude import TOOL_PREFIX
from brain.agent.claude.hooks import FinishedCall, MessageDisplay
from brain.agent.gate.wording import as_diff
from brain.locales import Translator
from brain.store import Store
from brain.store.steps import Steps
from brain.store.turns import Turn, Turns
from brain.text import code, encodable, with_hosts

DRAFT_MAX_CHARS = 12_000
_FOR_THE_MODEL = re.compile(r" \(file state is current.*\)$|^\(Bash completed with no output\)$")


class ProgressRecorder:
    def __init__(self, store: Store, i18n: Translator) -> None:
        self._store, self._i18n, self._turns = store, i18n, Turns(store)
        self._message = ""
        self._pieces: dict[int, str] = {}

    def begin(self) -> None:
        self._pieces = {}

    def on_text(self, turn: Turn, piece: MessageDisplay) -> None:
        """Take a piece of the reply. Pieces may come out of order, and again after a retry."""
        if piece.message_id != self._message:
            self._message, self._pieces = piece.message_id, {}
        self._pieces[piece.index] = piece.delta
        # A message in one piece is about to be followed by its Stop or by a tool call.
        whole = piece.final and piece.index == 0
        if turn.address.capabilities.is_interactive:
            self._turns.show_draft(turn, self._text())
        elif not whole:
            self._turns.show_draft(turn, with_hosts(self._text()[-DRAFT_MAX_CHARS:]))

    def on_tool(self, turn: Turn, tool: str, arguments: dict[str, Any]) -> None:
        i18n = self._i18n
        name = tool.removeprefix(TOOL_PREFIX)
        note = PurePosixPath(str(arguments.get("file_path") or arguments.get("path") or "?")).name
        match name:
            case "reply":
                return
            case "Read":
                activity = i18n.gettext("Reading {note}", note=code(note))
            case "Grep" | "Glob" | "search" | "query":
                activity = i18n.gettext("Searching")
            case "WebSearch" | "WebFetch" | "web_search":
                activity = i18n.gettext("Looking on the web")
            case "write_note" | "edit_note" | "append_note" | "set_properties" | "Edit" | "Write":
                activity = i18n.gettext("Writing {note}", note=code(note))
            case "task" | "schedule" | "jobs" | "agenda":
                activity = i18n.gettext("Seeing to tasks and reminders")
            case _:
                activity = i18n.gettext("Using {tool}", tool=code(name))
        self._turns.show_activity(turn, f"⏳ {activity}…")

    def on_results(self, turn: Turn, calls: list[FinishedCall]) -> None:
        """Record what the model said and what its calls answered, for a channel that shows it."""
        if not turn.address.capabilities.is_interactive:
            return
        steps = Steps(self._store)
        with self._store.transaction():
            if said := self._text().strip():
                steps.add(turn.id, said)
            self._pieces = {}
            for call in calls:
                steps.add(turn.id, _result(call), _title(call))
            self._turns.show_draft(turn, None)

    def _text(self) -> str:
        """Join the pieces up to the first that is missing, so that the text only ever grows."""
        places = takewhile(self._pieces.__contains__, count())
        return encodable("".join(self._pieces[place] for place in places))


def _title(call: FinishedCall) -> str:
    given = call.tool_input
    names = ("command", "file_path", "pattern", "path", "query", "queries", "url", "description")
    subject = next(filter(None, map(given.get, (*names, "sql"))), "")
    subject = "; ".join(map(str, subject)) if isinstance(subject, list) else subject
    return f"{call.tool_name.removeprefix(TOOL_PREFIX)} {subject}".strip()


def _result(call: FinishedCall) -> str:
    if call.tool_name == "Edit" and "has been updated" in call.text:
        return as_diff(call.tool_input)
    if call.tool_name in ("Write", "Bash"):
        return _FOR_THE_MODEL.sub("", call.text)
    return call.text
