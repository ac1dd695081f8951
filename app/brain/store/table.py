"""What the modules that own a table have in common."""

from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel

from brain.channels.capabilities import ChannelName
from brain.store.database import Store
from brain.store.origin import Address

# Finished rows are kept this long, so this is also how far back a change can be undone.
KEEP_DAYS = 90


class Record(BaseModel, frozen=True, defer_build=True):
    """A row, as it was when it was read. Its fields are the table's columns."""

    id: int


class ChatRecord(Record, frozen=True):
    """A row that belongs to one chat."""

    channel: ChannelName
    chat: int

    @property
    def address(self) -> Address:
        return Address(self.channel, self.chat)


R = TypeVar("R", bound=Record)


class Table(Generic[R]):
    """Reads typed rows. A subclass adds one named method for each way in which a row may change."""

    name: ClassVar[str]
    record: type[R]

    def __init__(self, store: Store) -> None:
        self._store, self._now = store, store.clock.now

    def get(self, row_id: int) -> R:
        """Return a row that is known to exist."""
        return self._select("id = ?", row_id)[0]

    def bring_forward(self, latest: float) -> None:
        """Make the rows that are due after `latest` due now. It is for tables with a `due_at`."""
        self._store.run(f"UPDATE {self.name} SET due_at = ? WHERE due_at > ?", self._now(), latest)

    def _select(self, condition: str, *values: object) -> list[R]:
        rows = self._store.rows(f"SELECT * FROM {self.name} WHERE {condition}", *values)
        return [self.record.model_validate(dict(row)) for row in rows]

    def _first(self, condition: str, *values: object) -> R | None:
        return next(iter(self._select(f"{condition} LIMIT 1", *values)), None)

    def _count(self, condition: str, *values: object) -> int:
        sql = f"SELECT count(*) FROM {self.name} WHERE {condition}"
        return int(self._store.value(sql, *values))

    def _insert(self, **columns: object) -> int:
        marks = ", ".join("?" * len(columns))
        sql = f"INSERT INTO {self.name} ({', '.join(columns)}) VALUES ({marks}) RETURNING id"
        return int(self._store.value(sql, *columns.values()))

    def _update(self, row_id: int, **columns: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        self._store.run(f"UPDATE {self.name} SET {changes} WHERE id = ?", *columns.values(), row_id)

    def _delete(self, condition: str, *values: object) -> int:
        return self._store.run(f"DELETE FROM {self.name} WHERE {condition}", *values)
