"""Shows a turn's progress in a chat app: "typing", then one silent message with a Stop button."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from brain.channels.capabilities import ChannelName
from brain.channels.protocol import ChannelError, PerhapsSent, Refused, RetryAfter
from brain.channels.rendering import render
from brain.channels.splitting import Part
from brain.locales import Translator
from brain.store import Store
from brain.store.approvals import Approvals
from brain.store.facts import Fact
from brain.store.outbox import Button, Buttons
from brain.store.turns import Turn, Turns
from brain.text.wikilinks import without_unfinished_link

# How far into a turn anything is shown, and how far the message is.
QUIET_SECONDS, LONG_SECONDS = 0.5, 8
# The least time between two changes of the message, and between two looks at an open question.
EDIT_GAP_SECONDS, QUESTION_GAP_SECONDS = 3, 1
# An app shows "typing" for 5 s or more.
TYPING_SECONDS = 4
TIMEOUT_SECONDS = 3
TAIL_CHARS = 600


class StatusMessage(NamedTuple):
    turn: int
    chat: int
    id: int


# For each channel. Stored, so that a bot that was restarted edits and deletes the same message.
_STATUS = Fact[StatusMessage | None]("{}:status", None)


@dataclass
class Shown:
    """What has been shown of one turn, and when more may be."""

    turn: int
    text: str | None = None
    may_send: bool = True
    next_change: float = 0
    next_renewal: float = 0


class Progress(ABC):
    """Decides what to show and when. A channel adds the four calls, which raise `ChannelError`."""

    def __init__(self, store: Store, i18n: Translator, channel: ChannelName) -> None:
        self._store, self._i18n, self._channel = store, i18n, channel
        self._status, self._shown = _STATUS.of(channel), Shown(0)
        self._paused_until = 0.0

    @abstractmethod
    async def _show_typing(self, turn: Turn) -> None: ...

    @abstractmethod
    async def _send(self, turn: Turn, text: str, buttons: Buttons) -> int:
        """Send plain text with no sound; return the message's id."""

    @abstractmethod
    async def _edit(self, status: StatusMessage, text: str, buttons: Buttons) -> None: ...

    @abstractmethod
    async def _delete(self, status: StatusMessage) -> None: ...

    async def refresh(self) -> float | None:
        """Show the running turn if that is due; return when to come back."""
        turn, now = Turns(self._store).current(), self._store.clock.now()
        if now < self._paused_until:
            return self._paused_until
        if turn and (turn.channel is not self._channel or turn.reply_to is None):
            turn = None
        try:
            if (status := self._status.get(self._store)) and (not turn or turn.id != status.turn):
                with suppress(Refused):
                    await self._delete(status)
                self._status.clear(self._store)
                return now
            return await self._watch(turn, now) if turn else None
        except ChannelError as error:
            seconds = error.seconds if isinstance(error, RetryAfter) else TYPING_SECONDS
            self._paused_until = now + seconds
            return self._paused_until

    async def _watch(self, turn: Turn, now: float) -> float:
        if self._shown.turn != turn.id:
            self._shown = Shown(turn.id)
        if now < turn.opened_at + QUIET_SECONDS:
            return turn.opened_at + QUIET_SECONDS
        if Approvals(self._store).open_in(turn.address):
            # It is the owner's move. The question has replaced whatever was shown.
            self._shown.next_renewal = 0
            return now + QUESTION_GAP_SECONDS
        return await self._show(turn, now)

    async def _show(self, turn: Turn, now: float) -> float:
        shown, text = self._shown, self._status_text(turn)
        if now >= shown.next_renewal:
            shown.next_renewal = now + TYPING_SECONDS
            with suppress(Refused):
                await self._show_typing(turn)
            return now  # The turn may have ended meanwhile.
        if text == shown.text or not shown.may_send:
            return shown.next_renewal
        if now < (due := max(shown.next_change, turn.opened_at + LONG_SECONDS)):
            return min(due, shown.next_renewal)
        stop = [[Button(self._i18n.gettext("Stop"), f"stop {turn.id}")]]
        if status := self._status.get(self._store):
            with suppress(Refused):  # The owner has deleted it, or it says this already.
                await self._edit(status, text, stop)
        else:
            try:
                status = StatusMessage(turn.id, turn.chat, await self._send(turn, text, stop))
                self._status.set(self._store, status)
            except (PerhapsSent, Refused):
                shown.may_send = False  # Each further try could leave another behind.
        shown.text, shown.next_change = text, now + EDIT_GAP_SECONDS
        return now

    def _status_text(self, turn: Turn) -> str:
        """Return the end of the reply so far and what the agent is doing, as plain text."""
        said = last_part(without_unfinished_link(turn.draft or "")).text
        if len(said) > TAIL_CHARS:
            said = f"…{said[-TAIL_CHARS:]}"
        doing = last_part(turn.activity or self._i18n.gettext("⏳ Working…")).text
        return f"{said}\n\n{doing}".strip()


def last_part(markdown: str) -> Part:
    return (render(markdown[-12_000:]) or [Part("", [])])[-1]
