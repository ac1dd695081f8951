"""The `journal` table: every change to the vault, with its author, for receipts and undo.

A change is one rename. Its rows are committed first and name the file that will be renamed, so
after a crash that file's presence tells exactly whether the change was made. Obsidian writes in
place instead, so for a change that was handed to it, the note itself has to tell.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from sqlite3 import Row
from typing import NamedTuple

from brain.capabilities import ChannelName
from brain.store import Store
from brain.store.changesets import CAPTURE, PULL, STARTER, UNDO
from brain.store.origin import Address
from brain.vault import disk
from brain.vault.markdown.merge import merge

_REVERSIBLE = f"changeset NOT IN ('{CAPTURE}', '{STARTER}') AND pending IS NULL"
_COLUMNS = "id, action, path, before, after, target, key"
# Ends the name of a file whose content is being sent to Obsidian.
HANDED_OVER = ".sent.tmp"


class Action(StrEnum):
    CREATE = "create"
    EDIT = "edit"
    MOVE = "move"
    TRASH = "trash"
    ATTACH = "attach"  # A file as it was sent; its content is not copied here.
    COPY = "copy"  # A new file from sync or an import; `after` holds only its fingerprint.
    ENTRY = "entry"  # `before` and `after` hold one daily entry, not the whole note.
    JOB = "job"  # No file: `path` is a job's number, and `before` and `after` define the job.


class Role(StrEnum):
    OWNER = "owner"
    AGENT = "agent"
    UPKEEP = "upkeep"  # Merges, link repairs and maps, which carry text about, whoever wrote it.
    SYNC = "sync"
    TEMPLATE = "template"  # The starter notes, and a daily note made from the owner's template.


class Author(NamedTuple):
    role: Role
    address: Address | None = None  # Which owner, if they wrote from a chat.


AGENT, UPKEEP, SYNC, TEMPLATE = map(Author, (Role.AGENT, Role.UPKEEP, Role.SYNC, Role.TEMPLATE))


def owner(address: Address | None = None) -> Author:
    return Author(Role.OWNER, address)


@dataclass(frozen=True)
class Change:
    action: Action
    path: str
    before: bytes | None = None
    after: bytes | None = None
    target: str | None = None
    key: str | None = None


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store

    def changes(self, changeset: str) -> list[Change]:
        return list(self._select("changeset = ? ORDER BY id", changeset).values())

    def latest(self, key: str) -> Change | None:
        return next(iter(self._select("key = ? ORDER BY id DESC LIMIT 1", key).values()), None)

    def newest(self, changeset: str, path: str) -> int | None:
        """The number of the changeset's last change to this file."""
        number: int | None = self._store.value(
            "SELECT id FROM journal WHERE changeset = ? AND path = ? ORDER BY id DESC LIMIT 1",
            *(changeset, path),
        )
        return number

    def standing(self, changeset: str) -> dict[int, Change]:
        """The changes that can still be undone, by their number."""
        return self._select(
            f"changeset = ? AND NOT undone AND {_REVERSIBLE} ORDER BY id", changeset
        )

    def mark_undone(self, number: int) -> None:
        self._store.run("UPDATE journal SET undone = 1 WHERE id = ?", number)

    def last_standing(self) -> str | None:
        """Return the newest changeset that can be undone. An undo is passed over, not redone."""
        changeset: str | None = self._store.value(
            f"SELECT changeset FROM journal WHERE NOT undone AND {_REVERSIBLE}"
            f" AND changeset NOT LIKE '{UNDO}%' AND changeset NOT LIKE '{PULL}:%'"
            " ORDER BY id DESC LIMIT 1"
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

    def history(self, path: str) -> list[tuple[Author, Change]]:
        """Return each change to the text of this file, oldest first, with its author."""
        rows = self._store.rows(
            f"SELECT {_COLUMNS}, author, channel, chat FROM journal WHERE path = ?"
            " AND after IS NOT NULL AND pending IS NULL ORDER BY id",
            path,
        )
        return [(_author(row), _change(row)) for row in rows]

    def last_written(self, path: str) -> bytes | None:
        """Return what the newest change to this file left in it, unless a pull made it."""
        sql = "SELECT iif(author = ?, NULL, after) FROM journal WHERE path = ? ORDER BY id DESC"
        after: bytes | None = self._store.value(f"{sql} LIMIT 1", Role.SYNC, path)
        return after

    def record(
        self, changeset: str, author: Author, change: Change, pending: Path | None = None
    ) -> None:
        """Add a row. Without `pending` it is for a change to `state.db`, in its transaction."""
        channel, chat = author.address or (None, None)
        columns = vars(change) | {
            "changeset": changeset,
            "at": self._store.clock.now(),
            "author": author.role,
            "channel": channel,
            "chat": chat,
            "pending": pending and str(pending),
        }
        marks = ", ".join("?" * len(columns))
        self._store.run(
            f"INSERT INTO journal ({', '.join(columns)}) VALUES ({marks})", *columns.values()
        )

    def prune(self, before: float) -> None:
        self._store.run("DELETE FROM journal WHERE at < ?", before)

    def gather(self, changeset: str, into: str) -> None:
        """Have these changes shown and undone with those of another changeset."""
        self._store.run("UPDATE journal SET changeset = ? WHERE changeset = ?", into, changeset)

    @contextmanager
    def recording(
        self, changeset: str, author: Author, changes: Sequence[Change], renamed: Path
    ) -> Iterator[None]:
        """Surround the rename of `renamed`, with the vault's lock held."""
        with self._store.transaction():
            for change in changes:
                self.record(changeset, author, change, pending=renamed)
        try:
            yield
        except BaseException:
            self.settle()
            raise
        self._confirm(str(renamed))

    def settle(self) -> None:
        """Keep the pending rows whose rename happened and drop the rest, with the lock held."""
        for (file,) in self._store.rows(
            "SELECT DISTINCT pending FROM journal WHERE pending IS NOT NULL"
        ):
            if file.endswith(HANDED_OVER) and os.path.lexists(file):
                rows = self._store.rows(f"SELECT {_COLUMNS} FROM journal WHERE pending = ?", file)
                _conclude(Path(file), list(map(_change, rows)))
            if os.path.lexists(file):
                self.withdraw(file)
                if file.endswith(HANDED_OVER):
                    os.unlink(file)
            else:
                self._confirm(file)

    def withdraw(self, file: str) -> None:
        """Drop the pending rows of a change that was not made."""
        self._store.run("DELETE FROM journal WHERE pending = ?", file)

    def _confirm(self, file: str) -> None:
        self._store.run("UPDATE journal SET pending = NULL WHERE pending = ?", file)

    def _select(self, condition: str, value: str) -> dict[int, Change]:
        rows = self._store.rows(
            f"SELECT {_COLUMNS} FROM journal WHERE pending IS NULL AND {condition}", value
        )
        return {row["id"]: _change(row) for row in rows}


def _author(row: Row) -> Author:
    address = Address(ChannelName(row["channel"]), row["chat"]) if row["channel"] else None
    return Author(Role(row["author"]), address)


def _change(row: Row) -> Change:
    return Change(Action(row[1]), *row[2:7])


def _conclude(staged: Path, changes: Sequence[Change]) -> None:
    """Take the staged file away if Obsidian has made the change, or had begun to."""
    file = staged.with_name(changes[0].path.rpartition("/")[2])
    if not file.is_file():
        return
    wanted, found = staged.read_bytes(), file.read_bytes()
    if wanted.startswith(found):
        disk.rename(staged, file)
    elif all(_shows(change, wanted, found) for change in changes):
        disk.remove(staged)


def _shows(change: Change, wanted: bytes, found: bytes) -> bool:
    """Whether the change is in a file that the owner may have typed in since."""
    before, after, planned, note = (
        (text or b"").decode(errors="replace").replace("\r\n", "\n")
        for text in (change.before, change.after, wanted, found)
    )
    match change.action:
        case Action.ENTRY:
            # An older wording can hold the new one, and a twin can have the same words.
            old, new = before.strip(), after.strip()
            replaced = new not in old or note.count(old) <= planned.count(old)
            return replaced and note.count(new) >= planned.count(new)
        case Action.EDIT:
            return merge(before, after, note) == merge(before, note, note)
    return after.strip() in note and change.action is Action.CREATE
