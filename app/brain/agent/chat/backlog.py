"""The entries that wait for the agent, and which of them go into the next turn."""

import time
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from sqlite3 import Row

from brain.store import Store, retry
from brain.store.turns import Turn

# While this fact stands, nothing is typed: {"until": time, "failures": count, "why": text}.
PAUSE = "chat:pause"
BATCH_ENTRIES = 25
BATCH_CHARACTERS = 24_000
# Claude Code's input box slows with each line, so a line counts as this many characters.
LINE_WEIGHT = 15
# An entry that arrives this long after it was sent was held up, so order matters more than speed.
LATE_SECONDS = 30
# It then waits for an earlier entry that is still being fetched, but no longer than this.
ORDER_SECONDS = 120
# Each change of sender or trust costs a turn. Past this many, like is filed with like.
MAX_CHANGES = 3


def next_batch(waiting: Sequence[Row], now: float) -> list[Row]:
    """The oldest ready entry, and those after it that share its sender and its trust."""
    ready = list(islice(_ready(waiting, now), BATCH_ENTRIES))
    runs = [list(run) for _, run in groupby(ready, _company)]
    if len(runs) > MAX_CHANGES + 1:
        runs = [[entry for entry in ready if _company(entry) == _company(ready[0])]]
    batch: list[Row] = []
    room = BATCH_CHARACTERS
    for entry in runs[0] if runs else []:
        room -= len(entry["text"]) + LINE_WEIGHT * entry["text"].count("\n")
        if batch and room < 0:
            break
        batch.append(entry)
    return batch


def _ready(waiting: Sequence[Row], now: float) -> Iterator[Row]:
    expected = False
    for entry in waiting:
        if entry["unready"] or entry["due_at"] > now:
            set_aside = max(entry["failures"], entry["file_failures"]) >= retry.REPORT_AT
            expected = expected or not (set_aside or now - entry["received_at"] > ORDER_SECONDS)
        elif not (expected and entry["received_at"] - entry["sent_at"] > LATE_SECONDS):
            yield entry


def _company(entry: Row) -> tuple[object, ...]:
    # An entry that has failed goes alone, so that it cannot take others down with it.
    alone = entry["failures"] > (entry["excused"] or 0)
    return entry["channel"], entry["chat"], entry["trust"], alone and entry["id"]


class Backlog:
    def __init__(self, store: Store) -> None:
        self._store = store

    def waiting(self) -> list[Row]:
        """An entry waits for its files or, once they are set aside, only for essential ones."""
        unfinished = "FROM files WHERE entry_id = entries.id AND step IS NOT NULL"
        return self._store.rows(
            f"""SELECT *,
                   EXISTS (SELECT 1 {unfinished} AND (essential OR fault IS NULL))
                       OR written < revision AS unready,
                   (SELECT coalesce(max(failures), 0) {unfinished}) AS file_failures,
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

    def sequels(self, failed: int) -> list[int]:
        """The turns after a failed one, up to the first answer. They saw its messages too."""
        later = "FROM turns WHERE id > ?1 AND session = (SELECT session FROM turns WHERE id = ?1)"
        last = f"SELECT coalesce(min(id), 1e18) {later} AND state = 'answered'"
        return [
            row["id"] for row in self._store.rows(f"SELECT id {later} AND id <= ({last})", failed)
        ]

    def mark_filed(self, turn: Turn) -> None:
        for entry in self.given(turn):
            filed = entry["told_revision"]
            self._store.update("entries", entry["id"], filed=filed, failures=0, excused=None)
        # The model works, so what failed before may only have met an outage. That holds once.
        self._store.run(
            "UPDATE entries SET excused = failures, due_at = ?"
            " WHERE filed < revision AND failures > 0 AND excused IS NULL",
            time.time(),
        )

    def mark_failed(self, turn: Turn) -> bool:
        """Schedule the next try; return whether the owner should now be told."""
        set_aside = False
        for entry in self.given(turn):
            failures = entry["failures"] + 1
            due_at = retry.next_try(failures, time.time())
            self._store.update("entries", entry["id"], failures=failures, due_at=due_at)
            set_aside = set_aside or failures == retry.REPORT_AT
        return set_aside
