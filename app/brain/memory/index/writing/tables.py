"""Writes the notes' records into their tables, and keeps each link's target current."""

import json
from collections.abc import Iterable, Mapping, Sequence
from sqlite3 import Connection

from brain.memory.index.columns import AMONG, NoteKind
from brain.memory.index.records import Record
from brain.vault.names import fold, name_of
from brain.vault.resolver import Resolver

TABLES = ("properties", "tags", "links", "tasks", "entries")


class Tables:
    """Gathers the changes of one transaction. Links can be resolved only once all are known."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._rows: dict[str, list[Record]] = {table: [] for table in TABLES}
        self._names: set[str] = set()  # Of the files that came or went.

    def add(self, path: str, records: Mapping[str, Sequence[Record]]) -> None:
        for table, rows in records.items():
            self._rows[table] += [(path, place, *row) for place, row in enumerate(rows)]

    def remove(self, path: str) -> None:
        for table in TABLES:
            self._db.execute(f"DELETE FROM {table} WHERE path = ?", [path])

    def came_or_went(self, path: str) -> None:
        self._names.add(_key(path))

    def write(self) -> None:
        db, new = self._db, self._rows["links"]
        keys = {written: _key(written) for written in {row[2] for row in new}}
        old = db.execute(
            f"SELECT path, place, written, target FROM links WHERE name {AMONG}",
            [json.dumps(list(self._names))],
        ).fetchall()
        resolve = self._resolver({*keys.values(), *(_key(row[2]) for row in old)}).resolve
        db.executemany(
            "UPDATE links SET target = ? WHERE path = ? AND place = ?",
            [
                (target, path, place)
                for path, place, written, former in old
                if (target := resolve(written, path)) != former
            ],
        )
        new[:] = [(*row, keys[row[2]], resolve(row[2], row[0])) for row in new]
        for table, rows in self._rows.items():
            if rows:
                db.executemany(f"INSERT INTO {table} VALUES (?{', ?' * (len(rows[0]) - 1)})", rows)
            rows.clear()
        self._names.clear()

    def _resolver(self, names: Iterable[str]) -> Resolver:
        wanted = json.dumps([name + end for name in names for end in ("", ".md")])
        rows = self._db.execute(
            f"SELECT path FROM notes WHERE name {AMONG} AND +kind != ?", [wanted, NoteKind.IGNORED]
        )
        return Resolver(path for (path,) in rows)


def _key(path: str) -> str:
    """Return what a file has in common with each link that may lead to it."""
    return fold(name_of(name_of(path)))  # `[[a.md]]` may mean `a.md.md`.
