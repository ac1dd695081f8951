"""The record of every change to the vault: its receipt, its backup and its undo.

A change is one rename. Its rows are committed first and name the file that will be renamed, so
after a crash that file's presence tells exactly whether the change was made.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from brain.store import Store

# What the owner sent, and the furniture of a new vault, are not changes to be taken back.
_REVERSIBLE = "changeset NOT IN ('capture', 'starter') AND pending IS NULL"


class Action(StrEnum):
    CREATE = "create"
    EDIT = "edit"
    MOVE = "move"
    TRASH = "trash"
    ATTACH = "attach"  # A file as it was sent; its content is not copied here.
    ENTRY = "entry"  # `before` and `after` hold one daily entry, not the whole note.
    JOB = "job"  # No file: `path` is a job's number, and `before` and `after` define the job.


@dataclass(frozen=True)
class Change:
    action: Action
    path: str
    before: bytes | None = None
    after: bytes | None = None
    target: str | None = None
    key: str | None = None


def turn_changeset(turn: int) -> str:
    return f"turn:{turn}"


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store

    def changes(self, changeset: str) -> list[Change]:
        return list(self._select("changeset = ? ORDER BY id", changeset).values())

    def latest(self, key: str) -> Change | None:
        return next(iter(self._select("key = ? ORDER BY id DESC LIMIT 1", key).values()), None)

    def standing(self, changeset: str) -> dict[int, Change]:
        """The changes that can still be undone, by their number."""
        return self._select(
            f"changeset = ? AND NOT undone AND {_REVERSIBLE} ORDER BY id", changeset
        )

    def mark_undone(self, number: int) -> None:
        self._store.update("journal", number, undone=True)

    def last_standing(self) -> str | None:
        """Undoing again goes further back; it does not redo."""
        changeset: str | None = self._store.value(
            f"SELECT changeset FROM journal WHERE NOT undone AND {_REVERSIBLE}"
            " AND changeset NOT LIKE 'undo:%' ORDER BY id DESC LIMIT 1"
        )
        return changeset

    def recent(self, count: int) -> list[tuple[str, float, bool]]:
        """The newest changesets: name, time, and whether all of it is undone."""
        rows = self._store.rows(
            f"SELECT changeset, max(at), min(undone) FROM journal WHERE {_REVERSIBLE}"
            " GROUP BY changeset ORDER BY max(id) DESC LIMIT ?",
            count,
        )
        return [(name, at, bool(undone)) for name, at, undone in rows]

    def whereabouts(self, path: str, since: int) -> str:
        """Where our later moves have taken the file that was at `path` after change `since`."""
        while move := self._store.row(
            "SELECT id, target FROM journal WHERE path = ? AND target IS NOT NULL AND id > ?"
            " ORDER BY id LIMIT 1",
            path,
            since,
        ):
            since, path = move
        return path

    def record(self, changeset: str, change: Change) -> None:
        """A change to `state.db` itself, in the transaction that makes it."""
        self._store.insert("journal", changeset=changeset, at=time.time(), **asdict(change))

    def gather(self, changeset: str, into: str) -> None:
        """Have these changes shown and undone with those of another changeset."""
        self._store.run("UPDATE journal SET changeset = ? WHERE changeset = ?", into, changeset)

    @contextmanager
    def recording(self, changeset: str, changes: Sequence[Change], renamed: Path) -> Iterator[None]:
        """Surround the rename of `renamed`, with the vault's lock held."""
        with self._store.transaction():
            for change in changes:
                columns = asdict(change) | {"at": time.time(), "pending": str(renamed)}
                self._store.insert("journal", changeset=changeset, **columns)
        try:
            yield
        finally:
            self.settle()

    def settle(self) -> None:
        """Keep the pending rows whose rename happened and drop the rest, with the lock held."""
        for (file,) in self._store.rows(
            "SELECT DISTINCT pending FROM journal WHERE pending IS NOT NULL"
        ):
            if os.path.lexists(file):
                self._store.run("DELETE FROM journal WHERE pending = ?", file)
            else:
                self._store.run("UPDATE journal SET pending = NULL WHERE pending = ?", file)

    def _select(self, condition: str, value: str) -> dict[int, Change]:
        columns = "id, action, path, before, after, target, key"
        rows = self._store.rows(
            f"SELECT {columns} FROM journal WHERE pending IS NULL AND {condition}", value
        )
        return {row[0]: Change(Action(row[1]), *row[2:]) for row in rows}
