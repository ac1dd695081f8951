"""What `brain chat` shows: all that is new since it last looked, and the turn in progress."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from sqlite3 import Row

from rich.console import RenderableType

from brain.agent.claude.pane.client import Pane, PaneError
from brain.agent.prompts import conversations
from brain.channels.terminal import screen
from brain.channels.terminal.connection import Connection, Incoming
from brain.channels.terminal.stream import Stream
from brain.home import Home
from brain.store.origin import Address
from brain.store.turns import CHAT

MAX_REPLAYED = 5
# The lines that the input box keeps for itself, under the reply as it streams.
BOX_LINES = 8
ECHO_LINES, ECHO_MAX_CHARS = 12, 1500


class View:
    def __init__(self, home: Home, line: Connection) -> None:
        self._home, self._store, self._i18n, self._line = home, home.store, home.i18n, line
        self._step: int = self._store.value("SELECT coalesce(max(id), 0) FROM steps")
        self._folded: list[str] = []
        self._stream, self._live = Stream(), ([""], 0, "")
        self._collected: list[Incoming] = []
        self._questions: list[Incoming] = []
        self.turn: Row | None = None  # The open one, if it is ours to show.
        self.offer: Incoming | None = None  # The latest message whose buttons are not a question's.
        self.question: Incoming | None = None

    async def news(self) -> list[RenderableType]:
        """Call `shown` once they are on the screen."""
        turn, steps = self._look()
        self.turn = turn if turn and self._is_ours(turn) else None
        # A reply's steps were stored before it, and are shown before it.
        parts = [part for step in steps for part in self._step_of(step)]
        for said in self._collected:
            if said.question:
                self._questions.append(said)
                continue
            if said.is_reply:
                parts += self._stream.end(said.text)
            else:
                parts += ["", screen.markdown(said.text)]
            if said.is_reply and said.to == self._line.address and await self.thinking():
                parts.append(screen.plain(self._i18n.gettext("✻ Thought first (/think)"), "dim"))
            if said.buttons:
                self.offer = said
                parts.append(screen.choices([button.label for button in said.buttons], "/"))
        if self.turn is None:
            parts += self._stream.end()
        elif self.turn["draft"]:
            parts += self._stream.grow(self.turn["draft"])
        return [*parts, *self._next_question()]

    def shown(self) -> None:
        while self._collected:
            self._line.delivered(self._collected.pop(0))

    def live(self) -> str:
        """The block that is being written, as much as fits, and what the turn is doing."""
        if self.turn is None or self.question:
            return ""
        from brain.channels.terminal.prose import ending

        size = shutil.get_terminal_size()
        room = max(size.lines - BOX_LINES - 2, 1)
        texts = [ending(self._stream.rest.strip(), room), self.turn["activity"]]
        if self._live[:2] != (texts, size.columns):
            parts = (part for text in texts if text for part in ("", screen.markdown(text)))
            self._live = texts, size.columns, screen.ansi(*parts)
        return "".join(self._live[2].splitlines(True)[-room:])

    def echo(self, text: str) -> list[RenderableType]:
        """What the owner sent. A long paste would push the conversation off the screen."""
        start = "\n".join(text[:ECHO_MAX_CHARS].split("\n")[:ECHO_LINES])
        if start == text:
            return [screen.owners(text)]
        return [screen.owners(start), screen.plain(f"  … {self._fold(text)}", "dim")]

    def unfold(self, number: str) -> RenderableType:
        place = int(number) if number.isdecimal() and len(number) < 9 else 0
        place = place if number else len(self._folded)
        if 1 <= place <= len(self._folded):
            return screen.output(self._folded[place - 1])
        return screen.plain(self._i18n.gettext("There is no such output."))

    async def thinking(self) -> str:
        with suppress(PaneError):
            pane = Pane(self._home.settings.pane_socket, CHAT)
            return await pane.thinking(self._store.recall(conversations.CURRENT, ""))
        return ""

    def replay(self, conversation: str) -> Iterator[RenderableType]:
        for turn in conversations.exchanges(self._store, conversation, MAX_REPLAYED):
            yield from self.echo(conversations.without_headers(turn["prompt"]))
            yield from ["", screen.markdown(turn["reply"])]

    def _look(self) -> tuple[Row | None, list[Row]]:
        """In one snapshot, or a draft could be seen after the step or the reply that it became."""
        store = self._store
        store.run("BEGIN")
        try:
            self._collected = list(self._line.collect(abandoned_too=True))
            turn = store.row("SELECT * FROM turns WHERE session = ? AND closed_at IS NULL", CHAT)
            return turn, store.rows(
                "SELECT steps.*, channel, chat FROM steps JOIN turns ON turns.id = turn_id"
                " WHERE steps.id > ? AND session = ? ORDER BY steps.id",
                *(self._step, CHAT),
            )
        finally:
            store.run("COMMIT")

    def _is_ours(self, row: Row) -> bool:
        return Address.of(row) == self._line.address or self._line.is_abandoned(Address.of(row))

    def _step_of(self, step: Row) -> Iterator[RenderableType]:
        self._step, text = step["id"], step["text"]
        running = self.turn and self.turn["id"] == step["turn_id"]
        if not (running or Address.of(step) == self._line.address):
            return
        if step["call"] is None:
            yield from self._stream.end(text)
            return
        title = screen.plain(f"● {' '.join(step['call'].split())}")
        size = "" if screen.is_short(text) else f"  {self._fold(text)}"
        title.truncate(max(shutil.get_terminal_size().columns - len(size), 20), overflow="ellipsis")
        yield title.append(size, "dim")
        if text.strip() and not size:
            yield screen.output(text)

    def _fold(self, text: str) -> str:
        self._folded.append(text)
        size = self._i18n.ngettext("{count} line", "{count} lines", text.rstrip().count("\n") + 1)
        return f"{size} (/show {len(self._folded)})"

    def _next_question(self) -> Iterator[RenderableType]:
        """One at a time, so that an answer cannot land on the wrong one."""
        self._questions = [q for q in self._questions if self._line.is_open(q.question or 0)]
        first = next(iter(self._questions), None)
        if first and first is not self.question:
            yield from self._stream.flush()
            yield ""
            yield screen.markdown(first.text)
            yield screen.choices([button.label for button in first.buttons], "")
        self.question = first
