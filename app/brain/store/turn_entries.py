"""The `turn_entries` table: what each turn was told of each entry.

With it, a retry or an edit can tell the model what came of the entry before.
"""

from typing import NamedTuple

from brain.store import Store
from brain.store.entries import Entry


class TurnEntry(NamedTuple):
    turn_id: int
    entry_id: int
    revision: int
    text: str


class TurnEntries:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, turn_id: int, entry: Entry) -> None:
        told = TurnEntry(turn_id, entry.id, entry.revision, entry.text)
        self._store.run("INSERT INTO turn_entries VALUES (?, ?, ?, ?)", *told)

    def of_turn(self, turn_id: int) -> list[TurnEntry]:
        return self._select("turn_id = ? ORDER BY entry_id, revision", turn_id)

    def of_entry(self, entry_id: int) -> list[TurnEntry]:
        return self._select("entry_id = ? ORDER BY turn_id, revision", entry_id)

    def before(self, told: TurnEntry) -> list[TurnEntry]:
        """Return what earlier turns were told of the same entry, oldest first."""
        return [each for each in self.of_entry(told.entry_id) if each.turn_id < told.turn_id]

    def _select(self, condition: str, value: int) -> list[TurnEntry]:
        rows = self._store.rows(f"SELECT * FROM turn_entries WHERE {condition}", value)
        return [TurnEntry(*row) for row in rows]
