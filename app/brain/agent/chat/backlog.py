"""Tracks the entries that wait for the agent, and chooses those for the next turn."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from brain.capture.files import Files
from brain.store import Store, retry
from brain.store.entries import Entries, Entry
from brain.store.turn_entries import TurnEntries
from brain.store.turns import Turn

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


class Waiting(NamedTuple):
    entry: Entry
    is_complete: bool  # It is in the daily note, with all the files that it waits for.
    is_set_aside: bool  # It, or one of its files, has failed so often that the owner was told.


def next_batch(waiting: Sequence[Waiting], now: float) -> list[Entry]:
    """Return the oldest ready entry, and those after it that share its sender and its trust."""
    ready = list(islice(_ready(waiting, now), BATCH_ENTRIES))
    runs = [list(run) for _, run in groupby(ready, _batch_key)]
    if not runs:
        return []
    if len(runs) > MAX_CHANGES + 1:
        runs = [[entry for entry in ready if _batch_key(entry) == _batch_key(ready[0])]]
    batch: list[Entry] = []
    room = BATCH_CHARACTERS
    for entry in runs[0]:
        room -= len(entry.text) + LINE_WEIGHT * entry.text.count("\n")
        if batch and room < 0:
            break
        batch.append(entry)
    return batch


def _ready(waiting: Sequence[Waiting], now: float) -> Iterator[Entry]:
    expected = False
    for entry, is_complete, is_set_aside in waiting:
        if not is_complete or entry.due_at > now:
            expected = expected or not (is_set_aside or now - entry.received_at > ORDER_SECONDS)
        elif not (expected and entry.received_at - entry.sent_at > LATE_SECONDS):
            yield entry


def _batch_key(entry: Entry) -> tuple[object, ...]:
    # An entry that has failed goes alone, so that it cannot take others down with it.
    alone = entry.failures > (entry.excused or 0)
    return entry.address, entry.trust, entry.id if alone else None


class Backlog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._entries, self._told, self._files = Entries(store), TurnEntries(store), Files(store)

    def waiting(self) -> list[Waiting]:
        with self._store.snapshot():
            entries, files = self._entries.waiting(), self._files.unfinished()
        lacking = {file.entry_id for file in files if file.holds_up_entry}
        failing = {file.entry_id for file in files if file.failures >= retry.REPORT_AT}
        return [
            Waiting(
                entry,
                is_complete=entry.written == entry.revision and entry.id not in lacking,
                is_set_aside=entry.is_set_aside or entry.id in failing,
            )
            for entry in entries
        ]

    def give(self, turn: Turn, entries: Sequence[Entry]) -> None:
        for entry in entries:
            self._told.add(turn.id, entry)
            self._entries.start_filing(entry.id)

    def given(self, turn: Turn) -> list[Entry]:
        return [self._entries.get(told.entry_id) for told in self._told.of_turn(turn.id)]

    def is_repeat(self, turn: Turn) -> bool:
        """Whether an earlier turn had any of this one's entries."""
        return any(map(self._told.before, self._told.of_turn(turn.id)))

    def mark_filed(self, turn: Turn) -> None:
        for told in self._told.of_turn(turn.id):
            self._entries.mark_filed(told.entry_id, told.revision)
        self._entries.excuse_failures()

    def put_back(self, turn: Turn) -> None:
        for told in self._told.of_turn(turn.id):
            self._entries.put_back(told.entry_id)

    def mark_failed(self, turn: Turn) -> bool:
        """Schedule the next try; return whether the owner should now be told."""
        counts = [self._entries.mark_failed(told.entry_id) for told in self._told.of_turn(turn.id)]
        return retry.REPORT_AT in counts
