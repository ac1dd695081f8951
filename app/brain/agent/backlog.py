"""The entries that wait for the agent, and which of them go into the next turn."""

import time
from collections.abc import Sequence
from sqlite3 import Row

from brain.agent.turns import Turn
from brain.store import Store, retry

# While this fact stands, nothing is typed: {"until": time, "failures": count, "why": text}.
PAUSE = "chat:pause"
BATCH_ENTRIES = 25
BATCH_CHARACTERS = 24_000
# An entry that arrives this long after it was sent was held up, so order matters more than speed.
LATE_SECONDS = 30


def next_batch(waiting: Sequence[Row], now: float) -> list[Row]:
    """The oldest ready entry, and those after it that share its sender and its trust."""
    batch: list[Row] = []
    room, fetching = BATCH_CHARACTERS, False
    for entry in waiting:
        if entry["unready"] or entry["due_at"] > now:
            fetching = fetching or entry["first_fetch"]
            continue
        if fetching and entry["received_at"] - entry["sent_at"] > LATE_SECONDS:
            continue
        room -= len(entry["text"])
        if batch and not (_belong_together(batch[0], entry) and room > 0):
            break
        batch.append(entry)
    return batch[:BATCH_ENTRIES]


def _belong_together(one: Row, other: Row) -> bool:
    # An entry that has failed goes alone, so that it cannot take others down with it.
    same = all(one[column] == other[column] for column in ("channel", "chat", "trust"))
    return same and not one["failures"] and not other["failures"]


class Backlog:
    def __init__(self, store: Store) -> None:
        self._store = store

    def waiting(self) -> list[Row]:
        unfinished = "SELECT 1 FROM files WHERE entry_id = entries.id AND step IS NOT NULL"
        return self._store.rows(
            f"""SELECT *, written < revision OR EXISTS ({unfinished}) AS unready,
                   EXISTS ({unfinished} AND failures = 0) AS first_fetch,
                   (SELECT max(message_id) FROM inbox WHERE entry_id = entries.id) AS message_id
                FROM entries WHERE filed < revision AND due_at IS NOT NULL ORDER BY id"""
        )

    def count(self) -> int:
        return int(self._store.value("SELECT count(*) FROM entries WHERE filed < revision"))

    def give(self, turn: Turn, entries: Sequence[Row]) -> None:
        for entry in entries:
            self._store.insert(
                "turn_entries",
                turn_id=turn.id,
                entry_id=entry["id"],
                revision=entry["revision"],
                text=entry["text"],
            )

    def given(self, turn: Turn) -> list[Row]:
        """The turn's entries, each with the revision and the text that the turn was `told`."""
        return self._store.rows(
            "SELECT entries.*, told.revision AS told_revision, told.text AS told"
            " FROM turn_entries told JOIN entries ON id = entry_id WHERE turn_id = ? ORDER BY id",
            turn.id,
        )

    def earlier_turns(self, turn: Turn, entry: int) -> list[Row]:
        """The turns that had this entry before, oldest first, with the text that each was told."""
        return self._store.rows(
            "SELECT id, state, text FROM turn_entries JOIN turns ON id = turn_id"
            " WHERE entry_id = ? AND id < ? ORDER BY id",
            entry,
            turn.id,
        )

    def mark_filed(self, turn: Turn) -> None:
        for entry in self.given(turn):
            self._store.update("entries", entry["id"], filed=entry["told_revision"], failures=0)

    def mark_failed(self, turn: Turn) -> bool:
        """Schedule the next try; return whether the owner should now be told."""
        set_aside = False
        for entry in self.given(turn):
            failures = entry["failures"] + 1
            due_at = retry.next_try(failures, time.time())
            self._store.update("entries", entry["id"], failures=failures, due_at=due_at)
            set_aside = set_aside or failures == retry.REPORT_AT
        return set_aside
