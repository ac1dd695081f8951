"""The `inbox` table: every message, and every edit of one, as it arrived."""

from pydantic import Json

from brain.capture.message import Message
from brain.store.origin import Address
from brain.store.table import Record, Table


class Received(Record, frozen=True):
    entry_id: int
    message: Json[Message]


class Inbox(Table[Received]):
    name, record = "inbox", Received

    def has(self, key: str) -> bool:
        return self._count("key = ?", key) > 0

    def add(self, key: str, entry_id: int, message: Message, raw: str | None) -> None:
        """Store a message. `key` is the same for a second delivery, and `raw` is how it came."""
        self._insert(
            key=key,
            entry_id=entry_id,
            **message.origin._asdict(),
            message_id=message.id,
            album=message.album,
            message=message.model_dump_json(exclude_defaults=True),
            raw=raw,
        )

    def messages_of(self, entry_id: int) -> list[Message]:
        """Return an entry's messages in the order they came, each in its newest wording."""
        rows = self._select("entry_id = ? ORDER BY id", entry_id)
        return list({row.message.id: row.message for row in rows}.values())

    def first_of(self, entry_id: int) -> Message:
        return self._select("entry_id = ? ORDER BY id LIMIT 1", entry_id)[0].message

    def latest(self, chat: Address) -> Received | None:
        return self._first("channel = ? AND chat = ? ORDER BY id DESC", *chat)

    def latest_raw(self, chat: Address) -> str | None:
        """Return a chat's latest message as its channel gave it."""
        sql = "SELECT raw FROM inbox WHERE channel = ? AND chat = ? ORDER BY id DESC LIMIT 1"
        raw: str | None = self._store.value(sql, *chat)
        return raw

    def recent(self, chat: Address, before_id: int, count: int) -> list[Received]:
        """Return a chat's last messages below that id, each in its newest wording."""
        condition = "channel = ? AND chat = ? AND +message_id < ? AND message ->> 'edited' IS NULL"
        rows = self._select(f"{condition} ORDER BY id DESC LIMIT ?", *chat, before_id, count)
        return [self.latest_version(chat, row.message.id) or row for row in rows]

    def latest_version(self, chat: Address, message_id: int) -> Received | None:
        return self._latest_with("message_id", message_id, chat)

    def latest_in_album(self, chat: Address, album: str) -> Received | None:
        return self._latest_with("album", album, chat)

    def _latest_with(self, column: str, value: object, chat: Address) -> Received | None:
        # `+channel` stops SQLite from using the chat's index, which would scan the whole chat.
        condition = f"{column} = ? AND +channel = ? AND chat = ? ORDER BY id DESC"
        return self._first(condition, value, *chat)
