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


class Action(StrEnum):
    CREATE = "create"
    EDIT = "edit"
    MOVE = "move"
    TRASH = "trash"
    ATTACH = "attach"  # A file as it was sent; its content is not copied here.
    ENTRY = "entry"  # `before` and `after` hold one daily entry, not the whole note.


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
        return self._select("changeset = ? ORDER BY id", changeset)

    def latest(self, key: str) -> Change | None:
        return next(iter(self._select("key = ? ORDER BY id DESC LIMIT 1", key)), None)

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

    def _select(self, condition: str, value: str) -> list[Change]:
        columns = "action, path, before, after, target, key"
        rows = self._store.rows(
            f"SELECT {columns} FROM journal WHERE pending IS NULL AND {condition}", value
        )
        return [Change(Action(row[0]), *row[1:]) for row in rows]
