"""What a running turn has said and is doing, kept where a front end can show it."""

from pathlib import PurePosixPath
from typing import Any

from brain.agent import tools
from brain.agent.turns import Turn
from brain.home import Home
from brain.markup import code


class Progress:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._message = ""
        self._pieces: dict[int, str] = {}

    def begin(self, turn: Turn) -> None:
        self._home.store.ring(turn.origin.bell)

    def on_text(self, turn: Turn, event: dict[str, Any]) -> None:
        """Pieces may come out of order, and again when a request is retried."""
        if event["message_id"] != self._message:
            self._message, self._pieces = event["message_id"], {}
        self._pieces[event["index"]] = event["delta"]
        draft = "".join(piece for _, piece in sorted(self._pieces.items()))
        # A message in one piece is about to be followed by its Stop or by a tool call.
        if not (event["final"] and event["index"] == 0):
            self._save(turn, draft=draft[-12_000:], activity=None)

    def on_tool(self, turn: Turn, tool: str, arguments: dict[str, Any]) -> None:
        words = self._home.words
        name = tool.removeprefix(tools.PREFIX)
        note = PurePosixPath(str(arguments.get("file_path") or arguments.get("path") or "?")).name
        match name:
            case "Read":
                activity = words.gettext("Reading {note}", note=code(note))
            case "Grep" | "Glob" | "search":
                activity = words.gettext("Searching the vault")
            case "WebSearch" | "WebFetch":
                activity = words.gettext("Looking on the web")
            case "write_note" | "edit_note" | "append_note" | "set_properties":
                activity = words.gettext("Writing {note}", note=code(note))
            case _:
                activity = words.gettext("Using {tool}", tool=code(name))
        self._save(turn, activity=f"⏳ {activity}…")

    def _save(self, turn: Turn, **columns: str | None) -> None:
        self._home.store.update("turns", turn.id, **columns)
        self._home.store.ring(turn.origin.bell)
