"""The views that a query can name, and a connection on which it can read nothing else."""

import json
import os
import sqlite3
from collections.abc import Collection, Sequence
from typing import NamedTuple

from brain.memory.index.columns import AMONG, IS_NOTE
from brain.memory.query import functions
from brain.vault.names import fold

# FOLDED compares without regard to case. So does NOCASE, which `index.sql` gives to other columns.
_TEXT = "text COLLATE FOLDED AS text"
_NAMED = "path, stem COLLATE FOLDED AS name, folder COLLATE FOLDED AS folder"
_IS_OWN_NOTE = f"{IS_NOTE} AND +kind != 'attachment'"
VIEWS = {
    "notes": f"{_NAMED}, plain_type AS type, status,"
    " nullif(description, '') COLLATE FOLDED AS description, day,"
    " datetime(modified, 'unixepoch', 'localtime') AS modified, kind"
    f" FROM index.notes WHERE {IS_NOTE}",
    "properties": "path, key, value COLLATE FOLDED AS value, line, outside"
    " FROM index.properties WHERE 1",
    "tags": "path, tag, outside FROM index.tags WHERE 1",
    "links": f"path AS source, target, line, {_TEXT}, written COLLATE FOLDED AS written,"
    " label COLLATE FOLDED AS label, embed, property COLLATE NOCASE AS property, outside"
    " FROM index.links WHERE 1",
    "tasks": f"path, line, {_TEXT}, status, due, scheduled, start, completed, priority, repeat,"
    " day, time, tags COLLATE FOLDED AS tags, heading COLLATE FOLDED AS heading, outside"
    " FROM index.tasks WHERE 1",
    "entries": f"path, day, time, kind, author, {_TEXT}, line, person COLLATE FOLDED AS person,"
    " outside FROM index.entries WHERE 1",
    "lines": "notes.path AS path, key + 1 AS line, atom COLLATE FOLDED AS text"
    f" FROM index.notes, json_each(index_lines(notes.path)) WHERE {IS_NOTE} AND atom != ''",
    "files": f"{_NAMED}, kind, fault FROM index.notes WHERE 1",
}
_TABLE_FUNCTIONS = ("json_each", "json_tree")
_UNSAFE_FUNCTIONS = ("load_extension", "fts3_tokenizer")
MEMORY_BYTES, VALUE_MAX_BYTES = 128 * 2**20, 40 * 2**20

# A note, and the first and last of some of its lines.
Lines = tuple[str, int, int]


class Source(NamedTuple):
    uri: str  # Of `index.db`.
    vault: str
    left_out: Sequence[Lines]  # Of `entries` and `lines`.


class Views:
    """One look at the vault.

    Given `outside_notes`, it lacks those notes and all other known outside text. Given
    `paths`, it has the lines of only those notes.
    """

    def __init__(
        self,
        source: Source,
        outside_notes: Collection[str] | None = None,
        paths: Collection[str] | None = None,
    ) -> None:
        self.db = db = sqlite3.connect(":memory:", uri=True, isolation_level=None)
        self.doubts = functions.add_to(db, source.uri)
        self._source, self._outside_notes, self._paths = source, outside_notes, paths
        # Temporary views hide every table, and a statement cannot guess the name that gets past.
        self._index = index = f"index_{os.urandom(8).hex()}"
        db.create_function(f"{index}_lines", 1, self._lines)
        db.execute(f"ATTACH ? AS {index}", [f"{source.uri}?mode=ro"])
        db.executescript(
            f"PRAGMA hard_heap_limit = {MEMORY_BYTES}; PRAGMA temp_store = MEMORY;"
            f"CREATE TABLE {index}_outside (path TEXT PRIMARY KEY) WITHOUT ROWID;"
            # Their first use needs rights that the authorizer does not give.
            + "".join(f"SELECT * FROM {name}('[]');" for name in _TABLE_FUNCTIONS)
        )
        db.executemany(f"INSERT INTO {index}_outside VALUES (?)", zip(outside_notes or ()))
        tables = db.execute(f"SELECT name FROM {index}.sqlite_schema WHERE type = 'table'")
        self._hidden = {name for (name,) in tables if not name.startswith("sqlite_")} - {*VIEWS}
        for name in self._hidden:
            db.execute(f"CREATE TEMP VIEW {name} AS SELECT 1")
        for name, select in VIEWS.items():
            parts = [select.replace("index", index), *self._all_but(name), *self._own(name)]
            db.execute(f"CREATE TEMP VIEW {name} AS SELECT {' AND '.join(parts)}")
        db.execute("PRAGMA query_only = ON")
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, VALUE_MAX_BYTES)
        db.set_authorizer(self._authorize)

    def close(self) -> None:
        self.db.close()

    def columns(self, view: str) -> list[str]:
        return [c[0] for c in self.db.execute(f"SELECT * FROM {view} LIMIT 0").description]

    def own_names(self, texts: Collection[str], outside_notes: Collection[str]) -> set[str]:
        """Return those of the texts that are the path or name of one of the owner's notes."""
        rows = self.db.execute(
            f"SELECT path, stem FROM {self._index}.notes WHERE {_IS_OWN_NOTE}"
            f" AND (path {AMONG} OR name {AMONG})",
            [json.dumps(list(texts)), json.dumps(list(map(fold, texts)))],
        )
        return {text for row in rows if row[0] not in outside_notes for text in row}

    def _lines(self, path: str) -> str:
        from brain.memory.query.lines import lines_of

        if self._paths is not None and path not in self._paths:
            return "[]"
        return lines_of(self._source.vault, path, own_only=self._outside_notes is not None)

    def _all_but(self, view: str) -> list[str]:
        """Return the conditions that keep the lines that are left out from a view."""
        if view not in ("entries", "lines"):
            return []
        column = "notes.path" if view == "lines" else "path"
        return [
            f"NOT (line BETWEEN {first} AND {last} AND +{column} = {_literal(path)})"
            for path, first, last in self._source.left_out
        ]

    def _own(self, view: str) -> list[str]:
        """Return the conditions that keep outside text from a view."""
        if self._outside_notes is None:
            return []
        own = f"NOT IN {self._index}_outside"
        match view:
            case "notes" | "lines" | "files":
                return [_IS_OWN_NOTE, f"notes.path {own}"]
            case "entries":  # What the agent files in a daily note has an entry of its own.
                return ["NOT outside", f"(path {own} OR author = 'owner')"]
            case "links":
                return ["NOT outside", f"path {own}", f"coalesce(target, '') {own}"]
        return ["NOT outside", f"path {own}"]

    def _authorize(
        self, action: int, table: str | None, name: str | None, schema: str | None, _: str | None
    ) -> int:
        if action == sqlite3.SQLITE_READ:
            table = (table or "").lower()
            is_known = table in (*VIEWS, *_TABLE_FUNCTIONS, f"{self._index}_outside")
            # With no column's name, it counts rows, perhaps those of a WITH.
            counts = not (name or table in self._hidden or table.startswith("sqlite_"))
            allowed = is_known or counts
        elif action == sqlite3.SQLITE_FUNCTION:
            allowed = name not in _UNSAFE_FUNCTIONS
        else:
            allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
