"""Records each change to the vault in the `journal` table with its author, for undo.

A change is one rename. Its rows are committed first and name the file that will be renamed, so
after a crash that file's presence tells exactly whether the change was made.
"""

import json
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Row
from typing import NamedTuple

from brain.channels.capabilities import ChannelName
from brain.store import Store
from brain.store.changesets import CAPTURE, PULL, STARTER, UNDO
from brain.store.origin import SERVED, Address
from brain.vault.diff.excerpts import Excerpts
from brain.vault.diff.fingerprint import Fingerprint
from brain.vault.journal.change import (
    AGENT,
    SYNC,
    TEMPLATE,
    UPKEEP,
    Action,
    Author,
    Change,
    Role,
    compact,
    fingerprinted,
    owner,
)
from brain.vault.journal.handed_over import HANDED_OVER, conclude

__all__ = ["AGENT", "SYNC", "TEMPLATE", "UPKEEP", "Action", "Author", "Change", "Role", "owner"]

_REVERSIBLE = f"changeset NOT IN ('{CAPTURE}', '{STARTER}') AND pending IS NULL"
_PENDING = "pending IS NOT NULL AND pending IN (SELECT value FROM json_each(?))"
_STANDING = f"changeset = ? AND NOT undone AND {_REVERSIBLE}"
_COLUMNS = "id, action, path, before, after, target, key, excerpts, fingerprint"


class Trashed(NamedTuple):
    changeset: str
    at: float
    path: str
    target: str
    undone: bool


class Logged(NamedTuple):
    changeset: str
    at: float
    undone: bool
    author: Author
    change: Change


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store

    def changes(self, changeset: str) -> list[Change]:
        return list(self._select("changeset = ? ORDER BY id", changeset).values())

    def latest(self, key: str) -> Change | None:
        return next(iter(self._select("key = ? ORDER BY id DESC LIMIT 1", key).values()), None)

    def newest(self, changeset: str, path: str) -> int | None:
        """Return the number of the changeset's last change to this file."""
        number: int | None = self._store.value(
            "SELECT id FROM journal WHERE changeset = ? AND path = ? ORDER BY id DESC LIMIT 1",
            *(changeset, path),
        )
        return number

    def standing(self, changeset: str, *, jobs_only: bool = False) -> dict[int, Change]:
        """Return the changes that can still be undone, by their number."""
        of_jobs = f"AND action = '{Action.JOB}'" if jobs_only else ""
        return self._select(f"{_STANDING} {of_jobs} ORDER BY id", changeset)

    def is_standing(self, changeset: str) -> bool:
        sql = f"SELECT 1 FROM journal WHERE {_STANDING} LIMIT 1"
        return self._store.row(sql, changeset) is not None

    def mark_undone(self, *numbers: int, undone: bool = True) -> None:
        self._store.run(
            "UPDATE journal SET undone = ?1"
            " WHERE id IN (SELECT value FROM json_each(?2)) AND undone != ?1",
            *(undone, json.dumps(numbers)),
        )

    def pass_over(self, changeset: str) -> None:
        """Have `last_standing` skip a changeset. It can still be undone by its name."""
        self._store.run("UPDATE journal SET passed_over = 1 WHERE changeset = ?", changeset)

    def last_standing(self) -> str | None:
        """Return the served person's newest changeset. It is no undo, pull or one passed over."""
        changeset: str | None = self._store.value(
            f"SELECT changeset FROM journal WHERE NOT undone AND {_REVERSIBLE}"
            f" AND changeset NOT LIKE '{UNDO}%' AND changeset NOT LIKE '{PULL}:%'"
            f" AND NOT passed_over AND {SERVED.get().rows} ORDER BY id DESC LIMIT 1"
        )
        return changeset

    def made_for(self, changeset: str) -> Address | None:
        """Return the chat of the owner who made these changes, or had them made."""
        sql = "SELECT author, channel, chat FROM journal WHERE changeset = ? AND chat NOT NULL"
        row = self._store.row(sql, changeset)
        return _author(row).address if row else None

    def recent(self, count: int) -> list[tuple[str, float, bool]]:
        """Return the newest changesets: name, time, and whether all of it is undone."""
        rows = self._store.rows(
            f"SELECT changeset, max(at), min(undone) FROM journal WHERE {_REVERSIBLE}"
            " GROUP BY changeset ORDER BY max(id) DESC LIMIT ?",
            count,
        )
        return [(name, at, bool(undone)) for name, at, undone in rows]

    def log_of_changeset(self, changeset: str, count: int, skip: int) -> tuple[list[Logged], int]:
        """Return some of a changeset's changes, in order, and how many it has."""
        return self._log("changeset = ?", changeset, "id", count, skip)

    def log_of_file(self, path: str, count: int, skip: int) -> tuple[list[Logged], int]:
        """Return some changes to a file under any of its names, newest first, and their number."""
        paths = json.dumps([path, *self.former_paths(path)])
        return self._log("path IN (SELECT value FROM json_each(?))", paths, "id DESC", count, skip)

    def whereabouts(self, path: str, since: int) -> str:
        """Return where our moves after change `since` have taken the file that was at `path`."""
        while move := self._store.row(
            "SELECT id, target FROM journal WHERE path = ? AND target IS NOT NULL AND id > ?"
            " ORDER BY id LIMIT 1",
            path,
            since,
        ):
            since, path = move
        return path

    def has_moved_to(self, path: str) -> bool:
        """Return whether a move that has not been undone took a file to this path."""
        return bool(self._store.row("SELECT 1 FROM journal WHERE target = ? AND NOT undone", path))

    def moved_paths(self) -> list[str]:
        """Return every path that one of our moves has taken a file from."""
        rows = self._store.rows("SELECT DISTINCT path FROM journal WHERE target IS NOT NULL")
        return [path for (path,) in rows]

    def history(self, path: str) -> list[tuple[Author, Change]]:
        """Return each change to the text of this file, oldest first, with its author."""
        rows = self._store.rows(
            f"SELECT {_COLUMNS}, author, channel, chat FROM journal WHERE path = ?"
            " AND after IS NOT NULL AND pending IS NULL ORDER BY id",
            path,
        )
        return [(_author(row), _change(row)) for row in rows]

    def trail(self, path: str) -> list[tuple[str, Author, Change]]:
        """Return each change at this path, with its changeset and author."""
        sql = f"SELECT {_COLUMNS}, changeset, author, channel, chat FROM journal WHERE path = ?"
        return [(r["changeset"], _author(r), _change(r)) for r in self._store.rows(sql, path)]

    def wrote(self, path: str, content: bytes) -> bool:
        """Return whether the newest change to this file left this content, and was no pull."""
        sql = f"SELECT {_COLUMNS}, author FROM journal WHERE path = ? ORDER BY id DESC LIMIT 1"
        row = self._store.row(sql, path)
        return row is not None and row["author"] != Role.SYNC and _change(row).left(content)

    def entries_in(self, path: str) -> dict[str, str]:
        """Return the newest wording of each entry of a daily note, by key, in the note's order."""
        entries: dict[str, str] = {}
        for key, is_appended, wording in self._store.rows(
            "SELECT key, before IS NULL, after FROM journal"
            " WHERE path = ? AND key IS NOT NULL AND pending IS NULL ORDER BY id",
            path,
        ):
            if is_appended:
                entries.pop(key, None)
            entries[key] = wording.decode()
        return entries

    def has_role(self, path: str, role: Role) -> bool:
        """Whether such an author has changed this file, or the job with this number."""
        sql = "SELECT 1 FROM journal WHERE path = ? AND author = ? LIMIT 1"
        return self._store.row(sql, path, role) is not None

    def outside_paths(self) -> list[str]:
        """Return each path that has a change by `Role.OUTSIDE`."""
        rows = self._store.rows(
            f"SELECT DISTINCT path FROM journal WHERE author = '{Role.OUTSIDE}'"
        )
        return [path for (path,) in rows]

    def agent_paths(self) -> list[Row]:
        """Return the changeset and the path of each change by `Role.AGENT`."""
        return self._store.rows("SELECT changeset, path FROM journal WHERE author = ?", Role.AGENT)

    def moves(self) -> list[Row]:
        """Return from where and to where each file was moved."""
        return self._store.rows("SELECT path, target FROM journal WHERE target IS NOT NULL")

    def former_paths(self, path: str) -> set[str]:
        """Return each path from which moves have led to this one."""
        rows = self._store.rows(
            "WITH RECURSIVE former(place) AS (VALUES (?)"
            " UNION SELECT path FROM journal JOIN former ON target = place) SELECT * FROM former",
            path,
        )
        return {place for (place,) in rows} - {path}

    def record(
        self, changeset: str, author: Author, change: Change, pending: Path | str | None = None
    ) -> None:
        """Add a row. Without `pending` it is for a change to `state.db`, in its transaction."""
        channel, chat = author.address or (None, None)
        change = compact(change)
        columns = vars(change) | {
            "excerpts": change.excerpts and change.excerpts.model_dump_json(),
            "fingerprint": change.fingerprint and change.fingerprint.model_dump_json(),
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

    def oldest(self) -> float | None:
        at: float | None = self._store.value("SELECT at FROM journal ORDER BY id LIMIT 1")
        return at

    def prune(self, before: float, marked: Collection[str]) -> None:
        """Drop old changes, but no part of a changeset, and none that follows a recent one.

        Such a change only seems old, because the clock was behind. Of the `marked` paths, the
        moves and the changes by `Role.OUTSIDE` stay: nothing else says whose words they hold.
        """
        self._store.run(
            "WITH kept AS (SELECT id, changeset FROM journal WHERE id >= ("
            "  SELECT min(id) FROM journal WHERE at BETWEEN ?1 AND ?2"
            ") UNION SELECT id, changeset FROM journal WHERE (author = ?4 OR target IS NOT NULL)"
            " AND path IN (SELECT value FROM json_each(?5))"
            ") DELETE FROM journal WHERE at < ?1 AND id NOT IN (SELECT id FROM kept)"
            " AND (changeset = ?3 OR changeset NOT IN (SELECT changeset FROM kept))",
            *(before, self._store.clock.now(), CAPTURE, Role.OUTSIDE, json.dumps(list(marked))),
        )

    def undone_changesets(self) -> list[str]:
        sql = "SELECT DISTINCT changeset FROM journal WHERE undone"
        return [name for (name,) in self._store.rows(sql)]

    def trashed_by(self, role: Role) -> list[Trashed]:
        """Return each file that this kind of author put in the trash, oldest first."""
        rows = self._store.rows(
            "SELECT changeset, at, path, target, undone FROM journal WHERE target IS NOT NULL"
            " AND action = ? AND author = ? AND pending IS NULL ORDER BY id",
            *(Action.TRASH, role),
        )
        return list(map(Trashed._make, rows))

    def gather(self, changeset: str, into: str) -> None:
        """Move these changes into another changeset, to be shown and undone with it."""
        self._store.run("UPDATE journal SET changeset = ? WHERE changeset = ?", into, changeset)

    @contextmanager
    def recording(
        self, changeset: str, author: Author, changes: Sequence[Change], renamed: Path
    ) -> Iterator[None]:
        """Journal the changes around the rename of `renamed`, with the vault's lock held."""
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
        made: list[str] = []
        not_made: list[str] = []
        for (file,) in self._store.rows(
            "SELECT DISTINCT pending FROM journal WHERE pending IS NOT NULL"
        ):
            if file.endswith(HANDED_OVER) and os.path.lexists(file):
                rows = self._store.rows(f"SELECT {_COLUMNS} FROM journal WHERE pending = ?", file)
                conclude(Path(file), list(map(_change, rows)))
            (not_made if os.path.lexists(file) else made).append(file)
        if made:
            self._confirm(*made)
        if not_made:
            self.withdraw(*not_made)
        for file in not_made:
            if file.endswith(HANDED_OVER):
                os.unlink(file)

    def withdraw(self, *files: str) -> None:
        """Drop the pending rows of changes that were not made."""
        self._store.run(f"DELETE FROM journal WHERE {_PENDING}", json.dumps(files))

    def _confirm(self, *files: str) -> None:
        self._store.run(f"UPDATE journal SET pending = NULL WHERE {_PENDING}", json.dumps(files))

    def _log(
        self, condition: str, value: str, order: str, count: int, skip: int
    ) -> tuple[list[Logged], int]:
        settled = "id NOT IN (SELECT id FROM journal WHERE pending IS NOT NULL)"
        sql = f"SELECT id FROM journal WHERE {condition} AND {settled} ORDER BY {order}"
        numbers = [number for (number,) in self._store.rows(sql, value)]
        rows = self._store.rows(
            f"SELECT {_COLUMNS}, changeset, at, undone, author, channel, chat FROM journal"
            f" WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {order}",
            json.dumps(numbers[skip : skip + count]),
        )
        log = [Logged(r["changeset"], r["at"], r["undone"], _author(r), _change(r)) for r in rows]
        return log, len(numbers)

    def _select(self, condition: str, value: str) -> dict[int, Change]:
        rows = self._store.rows(
            f"SELECT {_COLUMNS} FROM journal WHERE pending IS NULL AND {condition}", value
        )
        return {row["id"]: _change(row) for row in rows}


def _author(row: Row) -> Author:
    address = Address(ChannelName(row["channel"]), row["chat"]) if row["channel"] else None
    return Author(Role(row["author"]), address)


def _change(row: Row) -> Change:
    stored = Action(row[1]), row[2], row[3], row[4], row[5], row[6]
    if not row["fingerprint"]:
        return fingerprinted(Change(*stored))
    excerpts = row["excerpts"] and Excerpts.model_validate_json(row["excerpts"])
    return Change(*stored, excerpts, Fingerprint.model_validate_json(row["fingerprint"]))
