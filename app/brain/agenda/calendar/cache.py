"""A feed's events with their repeats expanded, in an SQLite file that each fetch replaces whole.

Times are kept as the feed means them, and not in the owner's zone, so the file stays right when
that changes.
"""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import date, datetime, timedelta
from pathlib import Path

from brain.readers.event import Event, Person

_TABLES = """
CREATE TABLE wordings (id INTEGER PRIMARY KEY, fields TEXT NOT NULL);
CREATE TABLE times (
    end TEXT, start TEXT, wording INTEGER, PRIMARY KEY (end, start, wording)
) WITHOUT ROWID;
"""
# Two zones are at most 26 hours apart.
MARGIN = timedelta(days=2)
# The first condition uses the key. The others are in UTC, which is at most 14 hours from any zone.
_AROUND = """
SELECT start, end, fields FROM times JOIN wordings ON id = wording
WHERE end > date(?1, '-2 days') AND start < date(?2, '+4 days')
  AND datetime(end) >= datetime(?1, '-14 hours') AND datetime(start) < datetime(?2, '+38 hours')
"""


def write(file: Path, events: Iterable[Event]) -> None:
    wordings: dict[str, int] = {}
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(_TABLES)
        for event in events:
            fields = [event.title, event.place, event.attendees, event.details, event.unknown_zone]
            wording = wordings.setdefault(json.dumps(fields, ensure_ascii=False), len(wordings))
            row = (event.end.isoformat(), event.start.isoformat(), wording)
            db.execute("INSERT OR IGNORE INTO times VALUES (?, ?, ?)", row)
        db.executemany("INSERT INTO wordings (fields, id) VALUES (?, ?)", wordings.items())
        db.commit()
        staged = file.with_suffix(".new")
        staged.write_bytes(db.serialize())
    staged.replace(file)


def read(file: Path, first: date, last: date) -> list[Event] | None:
    """Return the events around these days, or None if the file is missing or damaged."""
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1&mode=ro", uri=True)) as db:
            return [_event(*row) for row in db.execute(_AROUND, (str(first), str(last)))]
    except (sqlite3.DatabaseError, ValueError):
        return None


def _event(start: str, end: str, fields: str) -> Event:
    title, place, attendees, details, unknown_zone = json.loads(fields)
    people = tuple(Person(*person) for person in attendees)
    return Event(title, _moment(start), _moment(end), place, people, details, unknown_zone)


def _moment(text: str) -> date:
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
