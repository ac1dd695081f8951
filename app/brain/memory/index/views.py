"""Reads the typed tables of the index, for our own code.

Each function takes an SQL condition on its table's columns in `index.sql`, which may end in an
ORDER BY, and the values to bind to it:

    views.tasks(index, "status = 'open' AND day <= ? ORDER BY day", today.isoformat())

Templates have only links. `outside` marks a row from a quotation, a forward or a file that was
sent. Keys, `type` and `status` are in lower case.
"""

import datetime as dt
from sqlite3 import Row
from typing import NamedTuple

from brain.memory.index.columns import IS_NOTE, NoteKind
from brain.memory.index.database import Index
from brain.vault.tasks import Priority, Status, Task

# `notes` also has a row for each other file, and more columns.
_NOTES = (
    "SELECT path, stem AS name, folder, plain_type AS type, status,"
    " nullif(description, '') AS description, day, modified, kind, fault"
    f" FROM notes WHERE {IS_NOTE}"
)
# A conflict copy repeats the tasks of its note.
NO_CONFLICT_COPY = f"path NOT IN (SELECT path FROM notes WHERE kind = '{NoteKind.CONFLICT}')"


class Note(NamedTuple):
    path: str
    name: str
    folder: str
    type: str | None
    status: str | None
    description: str | None
    day: dt.date | None
    modified: float
    kind: NoteKind


class Property(NamedTuple):
    path: str
    key: str
    value: str | int | float
    line: int | None  # Of an inline field.
    outside: bool


class Link(NamedTuple):
    path: str  # The note that holds it.
    target: str | None
    written: str
    line: int
    text: str  # Of its line.
    outside: bool


class PlacedTask(NamedTuple):
    path: str
    heading: str | None
    task: Task
    outside: bool


class Entry(NamedTuple):
    path: str
    day: dt.date
    time: str
    kind: str
    author: str  # `owner`, `agent` or `outside`.
    text: str
    line: int
    outside: bool  # Some of its text is, at least.


def notes(index: Index, where: str = "1", *values: object, refresh: bool = True) -> list[Note]:
    rows = index.rows(f"SELECT * FROM ({_NOTES}) WHERE {where}", *values, refresh=refresh)
    return [Note._make((*r[:6], _date(r["day"]), r["modified"], NoteKind(r["kind"]))) for r in rows]


def properties(
    index: Index, where: str = "1", *values: object, refresh: bool = True
) -> list[Property]:
    sql = f"SELECT {', '.join(Property._fields)} FROM properties WHERE {where}"
    return list(map(Property._make, index.rows(sql, *values, refresh=refresh)))


def links(index: Index, where: str = "1", *values: object, refresh: bool = True) -> list[Link]:
    sql = f"SELECT {', '.join(Link._fields)} FROM links WHERE {where}"
    return list(map(Link._make, index.rows(sql, *values, refresh=refresh)))


def tasks(
    index: Index, where: str = "1", *values: object, refresh: bool = True
) -> list[PlacedTask]:
    rows = index.rows(f"SELECT * FROM tasks WHERE {where}", *values, refresh=refresh)
    return [PlacedTask(r["path"], r["heading"], _task(r), bool(r["outside"])) for r in rows]


def entries(index: Index, where: str = "1", *values: object, refresh: bool = True) -> list[Entry]:
    sql = f"SELECT {', '.join(Entry._fields)} FROM entries WHERE {where}"
    rows = index.rows(sql, *values, refresh=refresh)
    return [Entry(row["path"], dt.date.fromisoformat(row["day"]), *row[2:]) for row in rows]


def _task(row: Row) -> Task:
    return Task(
        row["line"],
        row["source"],
        Status(row["status"]),
        row["text"],
        row["key"],
        due=_date(row["due"]),
        scheduled=_date(row["scheduled"]),
        start=_date(row["start"]),
        completed=_date(row["completed"]),
        priority=row["priority"] and Priority(row["priority"]),
        repeat=row["repeat"],
        reminder=_date(row["reminder"]),
        time=row["time"] and dt.time.fromisoformat(row["time"]),
        tags=tuple(row["tags"].split()),
    )


def _date(text: str | None) -> dt.date | None:
    return dt.date.fromisoformat(text) if text else None
