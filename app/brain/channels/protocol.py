"""What a channel must do. Capture, commands and delivery are written once, against this.

To add a channel, give it a name and limits in `capabilities.py`, implement `Channel`, and start it
from a unit as `units/bot.py` does. What it hears goes through `routing.py`, and to `Intake.accept`.
"""

from typing import Protocol

from brain.channels.capabilities import ChannelName
from brain.errors import BrainError
from brain.store.outbox import Outgoing
from brain.store.requests import Request


class ChannelError(BrainError):
    """A call to a channel failed. Its kind says what to do next, and it never holds a token."""


class NotSent(ChannelError):
    """A call had no effect, and may work later."""


class BadToken(NotSent):
    pass


class RetryAfter(NotSent):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The channel asks for a pause of {seconds} s.")
        self.seconds = seconds


class PerhapsSent(ChannelError):
    """The request left and no answer came."""


class Refused(ChannelError):
    """The same request would be refused again."""


class ChatClosed(Refused):
    """The user has not opened the chat, or has blocked it. Its text says how they open it."""


class Channel(Protocol):
    name: ChannelName

    def serves(self, chat: int) -> bool:
        """Whether this process delivers to that chat."""

    def count_parts(self, message: Outgoing) -> int:
        """Return into how many of the channel's own messages this one is split."""

    async def send(self, message: Outgoing, part: int) -> int | None:
        """Send one part, counted from 0; return the channel's id for it. Raises `ChannelError`.

        If the message `replaces` another, its first part is an edit, where that can be done.
        """

    async def remove_buttons(self, chat: int, message_id: int) -> None:
        """Take the buttons off a message that was sent, if that can be done."""

    async def acknowledge(self, press: Request, toast: str) -> None:
        """Show that a button's command has run."""

    async def download(self, source: str) -> bytes:
        """Return an attachment. Raises `PermanentFailure` or `TransientFailure`."""

    async def show_progress(self) -> float | None:
        """Show what the open turn is doing, if that is due; return when to be called again."""
