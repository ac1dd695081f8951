"""What a running turn has said and is doing, kept where a front end can show it."""

import re
from itertools import count, takewhile
from pathlib import PurePosixPath
from typing import Any

from brain.agent import tools
from brain.agent.gate.consent import as_diff
from brain.home import Home
from brain.store.origin import Channel
from brain.store.turns import Turn
from brain.text import code

STEP_MAX_CHARS, DRAFT_MAX_CHARS = 100_000, 12_000


class Progress:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._message = ""
        self._pieces: dict[int, str] = {}

    def begin(self, turn: Turn) -> None:
        self._pieces = {}
        self._home.store.ring(turn.origin.bell)

    def on_text(self, turn: Turn, event: dict[str, Any]) -> None:
        """Pieces may come out of order, and again when a request is retried."""
        if event["message_id"] != self._message:
            self._message, self._pieces = event["message_id"], {}
        self._pieces[event["index"]] = event["delta"]
        # A message in one piece is about to be followed by its Stop or by a tool call.
        whole = event["final"] and event["index"] == 0
        if turn.origin.channel is Channel.TERMINAL:
            self._save(turn, draft=self._text(), activity=None)
        elif not whole:
            self._save(turn, draft=self._text()[-DRAFT_MAX_CHARS:], activity=None)

    def on_tool(self, turn: Turn, tool: str, arguments: dict[str, Any]) -> None:
        i18n = self._home.i18n
        name = tool.removeprefix(tools.PREFIX)
        note = PurePosixPath(str(arguments.get("file_path") or arguments.get("path") or "?")).name
        match name:
            case "Read":
                activity = i18n.gettext("Reading {note}", note=code(note))
            case "Grep" | "Glob" | "search":
                activity = i18n.gettext("Searching")
            case "WebSearch" | "WebFetch" | "web_search":
                activity = i18n.gettext("Looking on the web")
            case "write_note" | "edit_note" | "append_note" | "set_properties" | "Edit" | "Write":
                activity = i18n.gettext("Writing {note}", note=code(note))
            case _:
                activity = i18n.gettext("Using {tool}", tool=code(name))
        self._save(turn, activity=f"⏳ {activity}…")

    def on_results(self, turn: Turn, calls: list[dict[str, Any]]) -> None:
        """A terminal shows each step: what the model said first, and what its calls answered."""
        if turn.origin.channel is not Channel.TERMINAL:
            return
        store = self._home.store
        with store.transaction():
            if said := self._text().strip():
                store.insert("steps", turn_id=turn.id, text=said)
            self._pieces = {}
            for call in calls:
                title, text = _title(call), _result(call)
                store.insert("steps", turn_id=turn.id, call=_storable(title), text=_storable(text))
            self._save(turn, draft=None, activity=None)

    def _text(self) -> str:
        """Up to the first piece that is missing, so that it only ever grows at its end."""
        places = takewhile(self._pieces.__contains__, count())
        return "".join(self._pieces[place] for place in places).encode(errors="replace").decode()

    def _save(self, turn: Turn, **columns: str | None) -> None:
        self._home.store.update("turns", turn.id, **columns)
        self._home.store.ring(turn.origin.bell)


def _title(call: dict[str, Any]) -> str:
    given = call["tool_input"]
    names = ("command", "file_path", "pattern", "path", "query", "queries", "url", "description")
    subject = next(filter(None, map(given.get, names)), "")
    subject = "; ".join(map(str, subject)) if isinstance(subject, list) else subject
    return f"{call['tool_name'].removeprefix(tools.PREFIX)} {subject}".strip()


def _result(call: dict[str, Any]) -> str:
    result = call.get("tool_response") or ""
    if isinstance(result, list):
        result = "\n".join(block.get("text", "") for block in result)
    if call["tool_name"] == "Edit" and "has been updated" in str(result):
        return as_diff(call["tool_input"])
    if call["tool_name"] in ("Write", "Bash"):
        # These remarks are for the model.
        return re.sub(
            r" \(file state is current.*\)$|^\(Bash completed with no output\)$", "", str(result)
        )
    return str(result)


def _storable(text: str) -> str:
    return text[:STEP_MAX_CHARS].encode(errors="replace").decode()
