"""A terminal as a `Channel`: hands each row of the outbox to whatever shows it."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from brain.channels.capabilities import ChannelName
from brain.channels.protocol import NotSent
from brain.readers.faults import FileFault, PermanentFailure
from brain.store import Bell, Store
from brain.store.approvals import Approvals
from brain.store.origin import Address
from brain.store.outbox import Button, Buttons, Outgoing
from brain.store.requests import Request
from brain.text import code, code_block


class Incoming(NamedTuple):
    """A message as a terminal shows it."""

    to: Address
    text: str
    rows: Buttons
    at: float  # When it was due.
    is_reply: bool  # It ends a turn.
    question: int | None  # The number of the approval that it asks for.
    takes_words: bool  # The question can be answered in words, and not only by a button.

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.rows for button in row]

    def numbered(self, first: int = 1) -> dict[int, tuple["Incoming", Button]]:
        return {number: (self, button) for number, button in enumerate(self.buttons, first)}


class TerminalChannel:
    name = ChannelName.TERMINAL

    def __init__(
        self,
        store: Store,
        vault_root: Path,
        address: Address,
        show: Callable[[Incoming], Awaitable[None]],
        *,
        adopts: bool = False,
    ) -> None:
        """Deliver to `address`. With `adopts`, also show what was sent to closed terminals."""
        self._store, self._root, self._address = store, vault_root, address
        self._show, self._adopts = show, adopts

    def serves(self, chat: int) -> bool:
        reader = Address(self.name, chat).reader
        is_abandoned = self._adopts and not self._store.has_listener(Bell.DELIVERY, reader)
        return chat == self._address.chat or is_abandoned

    def count_parts(self, message: Outgoing) -> int:
        return 1

    async def send(self, message: Outgoing, part: int) -> None:
        text = code_block(message.text) if message.folded else message.text
        if message.details:
            text += f"\n{code_block(message.details)}"
        if message.file:
            text += f"\n{code(str(self._root / message.file))}"
        question = message.approval_id
        # An approval is pruned with its turn, and the question may have waited longer than that.
        still_open = Approvals(self._store).open_in(message.address) if question else []
        takes_words = any(each.id == question and each.takes_words for each in still_open)
        incoming = Incoming(
            to=message.address,
            text=text,
            rows=message.buttons,
            at=message.due_at,
            is_reply=message.turn_id is not None,
            question=question,
            takes_words=takes_words,
        )
        try:
            await self._show(incoming)
        except OSError as error:
            raise NotSent("The terminal has been closed.") from error

    async def remove_buttons(self, chat: int, message_id: int) -> None:
        """Do nothing: what is printed stays."""

    async def acknowledge(self, press: Request, toast: str) -> None:
        """Do nothing: the terminal has echoed what was typed."""

    async def download(self, source: str) -> bytes:
        """Refuse, since a terminal's files are in the spool."""
        raise PermanentFailure(FileFault.UNREADABLE)

    async def show_progress(self) -> None:
        """Do nothing: `View` draws the open turn along with the input box."""
