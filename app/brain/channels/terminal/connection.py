"""A terminal's end of the queues: what it sends, and the delivery of what is said back to it."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from brain import commands
from brain.channels.delivery import Delivery
from brain.channels.terminal.channel import Incoming, TerminalChannel
from brain.channels.terminal.messages import capture
from brain.home import Home
from brain.store import Bell
from brain.store.approvals import Approvals
from brain.store.entries import Entry
from brain.store.origin import Address
from brain.store.outbox import Outbox
from brain.store.requests import Requests


class Connection:
    def __init__(self, home: Home, address: Address) -> None:
        self._home, self._store = home, home.store
        self.address = address
        self.listener = home.store.listen(Bell.DELIVERY, address.reader)

    @property
    def is_served(self) -> bool:
        return self._store.has_listener(Bell.SESSION)

    def open_channel(
        self, show: Callable[[Incoming], Awaitable[None]], *, adopts: bool = False
    ) -> tuple[TerminalChannel, Delivery]:
        home = self._home
        channel = TerminalChannel(home.store, home.vault.root, self.address, show, adopts=adopts)
        return channel, Delivery(home.store, home.i18n, home.alerts, channel)

    def command(self, text: str, pressed_in: Address | None = None) -> str | None:
        """Run or queue `text` if it is a command, and return its key."""
        key, origin = f"terminal:{secrets.token_hex()}", pressed_in or self.address
        if not commands.submit(self._home, key, origin, None, text, is_press=bool(pressed_in)):
            return None
        for request in Requests(self._store).waiting(Bell.COMMANDS):
            if request.key == key:
                commands.run_request(self._home, request)
        return key

    def say(self, text: str, outside_text: str = "", paths: Sequence[Path] = ()) -> Entry:
        return capture(self._home, text, self.address, outside_text, paths)

    def is_open(self, question: Incoming) -> bool:
        asked = Approvals(self._store).open_in(question.to)
        return any(each.id == question.question for each in asked)

    def repeat_open_questions(self) -> None:
        """Ask again the questions that were open when the last terminal at this address closed."""
        for approval in Approvals(self._store).open_in(self.address):
            Outbox(self._store).ask_again(approval.id)

    def close(self) -> None:
        self.listener.close()
