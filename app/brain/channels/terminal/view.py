"""Draws what `brain chat` shows: all that is new since it last looked, and the open turn."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress

from rich.console import RenderableType

from brain.agent.claude.pane.client import Pane, PaneError
from brain.agent.prompts.header import without_headers
from brain.channels.capabilities import ChannelName
from brain.channels.terminal import screen
from brain.channels.terminal.channel import Incoming
from brain.channels.terminal.connection import Connection
from brain.channels.terminal.stream import Stream
from brain.home import Home
from brain.store.outbox import Button, Outbox
from brain.store.steps import Step, Steps
from brain.store.turns import CHAT, CONVERSATION, Turn, Turns
from brain.text.wikilinks import without_unfinished_link

MAX_REPLAYED = 5
# The lines that the input box keeps for itself, under the reply as it streams.
BOX_LINES = 8
ECHO_LINES, ECHO_MAX_CHARS = 12, 1500
# A message that has waited this long for a terminal is shown with its time.
LATE_SECONDS = 120
# One that is this old and longer than this, such as a past day's brief, shows only its first line.
OLD_SECONDS, OLD_LINES = 20 * 3600, 3


class View:
    def __init__(self, home: Home, connection: Connection, serves: Callable[[int], bool]) -> None:
        """Set up the view. `serves` says whether this terminal shows what is meant for a chat."""
        self._store, self._i18n, self._pane_socket = (
            home.store,
            home.i18n,
            home.settings.pane_socket,
        )
        self._connection, self._serves = connection, serves
        self._turns, self._steps = Turns(home.store), Steps(home.store)
        self._step = self._steps.last_id()
        self._folded: list[str | Incoming] = []
        self._stream, self._live = Stream(), ([""], 0, "")
        self._questions: list[Incoming] = []
        self._last_button = 0  # The number of the latest one that was shown.
        self.is_answer_due = False  # The owner has typed, and no message has come since.
        self.turn: Turn | None = None  # The open one, if it is ours to show.
        self.buttons: dict[int, tuple[Incoming, Button]] = {}  # By number, but a question's.
        self.question: Incoming | None = None

    async def message(self, message: Incoming) -> list[RenderableType]:
        """Draw a message that has been delivered, after the steps that came before it."""
        parts = self._new_steps()
        if message.question:
            self._questions.append(message)
            return parts
        if (age := (clock := self._store.clock).now() - message.at) > LATE_SECONDS:
            parts += ["", screen.plain(f"─── {clock.stamp(message.at)}", "dim")]
        lines = list(filter(str.strip, message.text.split("\n")))
        if age > OLD_SECONDS and len(lines) > OLD_LINES and not message.is_reply:
            rest = screen.plain(f"  … {self._fold(message)}", "dim")
            return [*parts, screen.markdown(lines[0]), rest]
        if message.is_reply:
            parts += self._stream.end(message.text)
        else:
            parts += ["", screen.markdown(message.text)]
        if message.is_reply and message.to == self._connection.address and await self.thinking():
            parts.append(screen.plain(self._i18n.gettext("✻ Thought first (/think)"), "dim"))
        return [*parts, *self._offer(message)]

    def progress(self) -> list[RenderableType]:
        """Draw what the open turn has done since the last call, and the next open question."""
        # In one snapshot, or a draft could be seen after the step or the reply that it became.
        with self._store.snapshot():
            queued = Outbox(self._store).next_in_each_chat(ChannelName.TERMINAL)
            if any(self._serves(message.chat) for message in queued):
                return []
            parts = self._new_steps()
        if self.turn is None:
            parts += self._stream.end()
        elif self.turn.draft:
            parts += self._stream.grow(self.turn.draft)
        return [*parts, *self._next_question()]

    def live(self) -> str:
        """Draw the block that is being written, as much as fits, and what the turn is doing."""
        if self.turn is None or self.question:
            return ""
        from brain.channels.terminal.prose import ending

        size = shutil.get_terminal_size()
        max_lines = max(size.lines - BOX_LINES - 2, 1)
        rest = without_unfinished_link(self._stream.rest.strip())
        texts = [ending(rest, max_lines), self.turn.activity or ""]
        if self._live[:2] != (texts, size.columns):
            parts = (part for text in texts if text for part in ("", screen.markdown(text)))
            self._live = texts, size.columns, screen.ansi(*parts)
        return "".join(self._live[2].splitlines(True)[-max_lines:])

    def echo(self, text: str) -> list[RenderableType]:
        """Draw what the owner sent. A long paste is folded, or it would fill the screen."""
        start = "\n".join(text[:ECHO_MAX_CHARS].split("\n")[:ECHO_LINES])
        if start == text:
            return [screen.owner_message(text)]
        return [screen.owner_message(start), screen.plain(f"  … {self._fold(text)}", "dim")]

    def unfold(self, number: str) -> list[RenderableType]:
        place = int(number) if number.isdecimal() and len(number) < 9 else 0
        place = place if number else len(self._folded)
        if not 1 <= place <= len(self._folded):
            return [screen.plain(self._i18n.gettext("There is no such output."))]
        if isinstance(folded := self._folded[place - 1], str):
            return [screen.output(folded)]
        return [screen.markdown(folded.text), *self._offer(folded)]

    async def thinking(self) -> str:
        with suppress(PaneError):
            pane = Pane(self._pane_socket, CHAT)
            return await pane.thinking(CONVERSATION.of(CHAT).get(self._store) or "")
        return ""

    def replay(self, conversation: str) -> Iterator[RenderableType]:
        for turn in self._turns.exchanges(conversation, MAX_REPLAYED):
            yield from self.echo(without_headers(turn.prompt))
            yield from ["", screen.markdown(turn.reply or "")]

    def _offer(self, message: Incoming) -> list[RenderableType]:
        """Draw a message's buttons. Those of an answer count from 1, and any others count on.

        So a reminder that arrives meanwhile takes no number that the owner is about to send.
        """
        first, self.is_answer_due = 1 if self.is_answer_due else self._last_button + 1, False
        if not message.buttons:
            return []
        self.buttons |= message.numbered(first)
        self._last_button = first + len(message.buttons) - 1
        return [screen.choices(message.rows, "/", first)]

    def _new_steps(self) -> list[RenderableType]:
        turn = self._turns.current()
        is_ours = turn and turn.channel is ChannelName.TERMINAL and self._serves(turn.chat)
        self.turn = turn if is_ours else None
        return [part for step in self._steps.after(self._step) for part in self._step_of(step)]

    def _step_of(self, step: Step) -> Iterator[RenderableType]:
        self._step, text = step.id, step.text
        turn = self._turns.get(step.turn_id)
        is_running = self.turn and self.turn.id == turn.id
        if turn.session != CHAT or not (is_running or turn.address == self._connection.address):
            return
        if step.call is None:
            yield from self._stream.end(text)
            return
        title = screen.plain(f"● {' '.join(step.call.split())}")
        size = "" if screen.is_short(text) else f"  {self._fold(text)}"
        title.truncate(max(shutil.get_terminal_size().columns - len(size), 20), overflow="ellipsis")
        yield title.append(size, "dim")
        if text.strip() and not size:
            yield screen.output(text)

    def _fold(self, whole: str | Incoming) -> str:
        self._folded.append(whole)
        text = whole if isinstance(whole, str) else whole.text
        size = self._i18n.ngettext("{count} line", "{count} lines", text.rstrip().count("\n") + 1)
        return f"{size} (/show {len(self._folded)})"

    def _next_question(self) -> Iterator[RenderableType]:
        """Draw one question at a time, so that an answer cannot land on the wrong one."""
        self._questions = [q for q in self._questions if self._connection.is_open(q)]
        first = next(iter(self._questions), None)
        if first and first is not self.question:
            yield from self._stream.flush()
            yield ""
            yield screen.markdown(first.text)
            yield screen.choices(first.rows, "")
        self.question = first
