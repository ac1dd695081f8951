"""Counts and lists the entries by day, as far as they are indexed.

A dated note with no entries, as one that was typed in Obsidian, counts as one entry.
"""

from datetime import date
from typing import NamedTuple

from brain.memory.index.columns import NoteKind
from brain.memory.index.database import Index

_ITEMS = f"""(
SELECT path, day, time, kind, place FROM entries WHERE day BETWEEN ?1 AND ?2 UNION ALL
SELECT path, day, '', '', -1 FROM notes WHERE kind = '{NoteKind.DATED}' AND +day BETWEEN ?1 AND ?2
AND NOT EXISTS (SELECT 1 FROM entries WHERE entries.path = notes.path))"""


class Placed(NamedTuple):
    path: str
    day: date
    time: str  # This and `kind` are empty for a whole note.
    kind: str
    place: int  # Among its note's entries, or -1 for a whole note.


def entries_by_day(index: Index, first: date, last: date) -> dict[date, int]:
    """Return how many entries each day has."""
    sql = f"SELECT day, count(*) FROM {_ITEMS} GROUP BY day"
    rows = index.rows(sql, str(first), str(last), refresh=False)
    return {date.fromisoformat(day): count for day, count in rows}


def latest(index: Index, last: date, count: int, skip: int) -> tuple[list[Placed], int]:
    """Return some of the entries up to a day, newest first, and how many there are."""
    span = str(date.min), str(last)
    rows = index.rows(
        f"SELECT * FROM {_ITEMS} ORDER BY day DESC, time DESC, path, place DESC LIMIT ?3 OFFSET ?4",
        *(*span, count, skip),
        refresh=False,
    )
    total = index.rows(f"SELECT count(*) FROM {_ITEMS}", *span, refresh=False)[0][0]
    return [Placed(path, date.fromisoformat(day), *rest) for path, day, *rest in rows], total
