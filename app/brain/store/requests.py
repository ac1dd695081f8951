"""The `requests` table: slash commands and button presses, stored first and carried out once."""

from brain.channels.capabilities import ChannelName
from brain.store import Bell
from brain.store.origin import Address
from brain.store.table import ChatRecord, Table


class Request(ChatRecord, frozen=True):
    key: str  # The same for a second delivery of it.
    message_id: int | None
    name: str
    argument: str
    is_press: bool
    done: bool
    failed: bool


class Requests(Table[Request]):
    name, record = "requests", Request

    def find(self, key: str) -> Request | None:
        return self._first("key = ?", key)

    def numbered(self, number: int) -> Request | None:
        return self._first("id = ?", number)

    def typed_in(self, chat: Address, before_id: int, count: int) -> list[Request]:
        """Return a chat's latest commands, without its presses."""
        condition = "channel = ? AND chat = ? AND NOT is_press AND message_id < ?"
        return self._select(f"{condition} ORDER BY id DESC LIMIT ?", *chat, before_id, count)

    def waiting(self, handler: Bell, channel: ChannelName | None = None) -> list[Request]:
        found = self._select("handler = ? AND NOT done ORDER BY id", handler)
        return [request for request in found if channel in (None, request.channel)]

    def add(
        self,
        key: str,
        origin: Address,
        message_id: int | None,
        name: str,
        argument: str,
        handler: Bell,
        is_press: bool = False,
    ) -> None:
        """Queue a request for `handler`: COMMANDS, SESSION or NIGHTLY."""
        self._insert(
            key=key,
            **origin._asdict(),
            message_id=message_id,
            name=name,
            argument=argument,
            handler=handler,
            is_press=is_press,
            received_at=self._now(),
        )
        self._store.ring(handler, origin.channel if handler is Bell.COMMANDS else "")

    def begin(self, request: Request) -> None:
        """Count it as failed until `finish` says otherwise, so that a crash in between shows."""
        self._update(request.id, failed=True)

    def finish(self, request: Request, *, failed: bool = False) -> None:
        self._update(request.id, done=True, failed=failed)

    def prune(self, before: float) -> None:
        self._delete("done AND received_at < ?", before)
