"""What `brain chat` shows: all that is new since it last looked, and the turn in progress."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from sqlite3 import Row

from rich.console import RenderableType

from brain.agent import conversations
from brain.agent.pane.client import Pane, PaneError
from brain.agent.turns import CHAT
from brain.home import Home
from brain.store.origin import Address
from brain.terminal import screen
from brain.terminal.line import Line, Said

REPLAYED = 5
# The lines that the input box keeps for itself, under the reply as it streams.
BOX_LINES = 8


class View:
    def __init__(self, home: Home, line: Line) -> None:
        self._home, self._store, self._words, self._line = home, home.store, home.words, line
        self._step: int = self._store.value("SELECT coalesce(max(id), 0) FROM steps")
        self._folded: list[str] = []
        self._said = ""  # What the model said before a question, and so is shown already.
        self._live = ("", 0, "")
        self._questions: list[Said] = []
        self.turn: Row | None = None  # The open one, if it is ours to show.
        self.offer: Said | None = None  # The latest message whose buttons are not a question's.
        self.question: Said | None = None

    async def news(self) -> list[RenderableType]:
        turn = self._store.row("SELECT * FROM turns WHERE session = ? AND closed_at IS NULL", CHAT)
        self.turn = turn if turn and self._is_ours(turn) else None
        # Fetched first: a reply's steps were stored before it, and are shown before it.
        messages = list(self._line.collect(abandoned_too=True))
        parts = list(self._steps())
        for said in messages:
            if said.question:
                self._questions.append(said)
                continue
            if said.is_reply and said.to == self._line.address and await self.thinking():
                parts.append(screen.plain(self._words.gettext("✻ Thought first (/think)"), "dim"))
            parts += ["", screen.markdown(said.text)]
            if said.buttons:
                self.offer = said
                parts.append(screen.choices([button.label for button in said.buttons], "/"))
        return [*parts, *self._next_question()]

    def live(self) -> str:
        """The end of the reply so far, as much as fits."""
        if self.turn is None or self.question:
            return ""
        size = shutil.get_terminal_size()
        text = "\n\n".join(filter(None, [self._draft(), self.turn["activity"]]))
        if self._live[:2] != (text, size.columns):
            self._live = text, size.columns, screen.ansi(screen.markdown(text)) if text else ""
        return "".join(self._live[2].splitlines(True)[-max(size.lines - BOX_LINES, 1) :])

    def unfold(self, number: str) -> RenderableType:
        place = int(number) if number.isdecimal() and len(number) < 9 else len(self._folded)
        if 1 <= place <= len(self._folded):
            return screen.output(self._folded[place - 1])
        return screen.plain(self._words.gettext("There is no such output."))

    async def thinking(self) -> str:
        with suppress(PaneError):
            pane = Pane(self._home.settings.pane_socket, CHAT)
            return await pane.thinking(self._store.recall(conversations.CURRENT, ""))
        return ""

    def replay(self, conversation: str) -> Iterator[RenderableType]:
        for turn in conversations.exchanges(self._store, conversation, REPLAYED):
            yield screen.owners(conversations.words_of(turn["prompt"]))
            yield screen.markdown(turn["reply"])

    def _draft(self) -> str:
        draft = ((self.turn and self.turn["draft"]) or "").strip()
        return "" if draft == self._said else draft

    def _is_ours(self, row: Row) -> bool:
        return Address.of(row) == self._line.address or self._line.is_abandoned(Address.of(row))

    def _steps(self) -> Iterator[RenderableType]:
        for step in self._store.rows(
            "SELECT steps.*, channel, chat FROM steps JOIN turns ON turns.id = turn_id"
            " WHERE steps.id > ? AND session = ? ORDER BY steps.id",
            *(self._step, CHAT),
        ):
            self._step, text = step["id"], step["text"]
            running = self.turn and self.turn["id"] == step["turn_id"]
            if not (running or Address.of(step) == self._line.address):
                continue
            if step["call"] is None:
                yield from [screen.markdown(text)] * (text != self._said)
                self._said = ""
                continue
            title = screen.plain(f"● {' '.join(step['call'].split())}")
            title.truncate(max(shutil.get_terminal_size().columns - 28, 20), overflow="ellipsis")
            if screen.is_short(text):
                yield from [title, screen.output(text)] if text.strip() else [title]
            else:
                self._folded.append(text)
                count = text.rstrip().count("\n") + 1
                size = self._words.ngettext("{count} line", "{count} lines", count)
                yield title.append(f"  {size} (/show {len(self._folded)})", "dim")

    def _next_question(self) -> Iterator[RenderableType]:
        """One at a time, so that an answer cannot land on the wrong one."""
        self._questions = [q for q in self._questions if self._line.is_open(q.question or 0)]
        first = next(iter(self._questions), None)
        if first and first is not self.question:
            if draft := self._draft():
                self._said = draft
                yield screen.markdown(draft)
            yield ""
            yield screen.markdown(first.text)
            yield screen.choices([button.label for button in first.buttons], "")
        self.question = first
