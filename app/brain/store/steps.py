"""The `steps` table: what a turn said and did on the way to its reply, for a channel to show."""

from brain.store.table import Record, Table
from brain.text import encodable

MAX_CHARS = 100_000


class Step(Record, frozen=True):
    turn_id: int
    call: str | None  # The tool call that `text` answers. None for the model's own words.
    text: str


class Steps(Table[Step]):
    name, record = "steps", Step

    def add(self, turn_id: int, text: str, call: str | None = None) -> None:
        call = call and encodable(call[:MAX_CHARS])
        self._insert(turn_id=turn_id, call=call, text=encodable(text[:MAX_CHARS]))

    def after(self, step_id: int) -> list[Step]:
        return self._select("id > ? ORDER BY id", step_id)

    def last_id(self) -> int:
        return int(self._store.value("SELECT coalesce(max(id), 0) FROM steps"))
