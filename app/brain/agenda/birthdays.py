"""Finds birthdays in the notes' properties, however the name and the date are spelt."""

import json
import re
from calendar import isleap
from contextlib import suppress
from datetime import date
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from brain.agenda.items import Item, Kind, days_from
from brain.memory.index.columns import NoteKind
from brain.memory.search.periods import MONTHS
from brain.vault.names import name_of

_NAMES = (
    *("birthday", "birth day", "birth date", "date of birth", "born", "dob", "bday"),
    *("день рождения", "дата рождения", "др", "doğum günü", "doğum tarihi", "dogum gunu"),
    *(f"tug{mark}ilgan {word}" for mark in ("'", "ʻ", "‘", "") for word in ("kun", "sana")),
)
KEYS = sorted({name.replace(" ", gap) for name in _NAMES for gap in (" ", "_", "-", "")})
DEATH_KEYS = ("died", "death", "deathday", "deathdate", "death_date", "death-date")
# Contacts programs write this year, or 0000, where they know none.
NO_YEAR = 1604
_LEAP_YEAR = 2000
# A date in ISO form, with or without its year, is passed over here unless it falls in the span.
# Without `+0 days`, an older SQLite takes 31 April for a date.
_SQL = f"""
SELECT path, value, outside FROM properties
WHERE key IN (SELECT value FROM json_each(:keys))
  AND (date(value, '+0 days') IS NOT value
    OR substr(value, 6) IN (SELECT value FROM json_each(:days)))
  AND (value NOT GLOB '--[0-9][0-9]-[0-9][0-9]'
    OR substr(value, 3) IN (SELECT value FROM json_each(:days)))
  AND (SELECT kind FROM notes WHERE path = properties.path) = '{NoteKind.NOTE}'
  AND NOT EXISTS (
    SELECT 1 FROM properties other WHERE other.path = properties.path AND +other.key IN {DEATH_KEYS}
  )
"""


class Birthday(NamedTuple):
    month: int
    day: int
    year: int | None

    def in_year(self, year: int) -> date:
        """Return its day in a year. 29 February falls on the 28th in one that has no leap day."""
        is_missing = (self.month, self.day) == (2, 29) and not isleap(year)
        return date(year, self.month, 28 if is_missing else self.day)


def between(db: Connection, first: date, last: date) -> tuple[list[Item], list[str]]:
    """Return the birthdays of these days, and the notes in which one cannot be told."""
    days = json.dumps(["02-29", *(f"{day:%m-%d}" for day in days_from(first, last))])
    items, unclear = {}, set()
    for path, value, outside in db.execute(_SQL, {"keys": json.dumps(KEYS), "days": days}):
        # YAML takes 14.10 for a number, and drops its zero.
        text = f"{value:.2f}" if isinstance(value, float) else str(value)
        readings = readings_of(text)
        found = [
            (day, birthday.year and year - birthday.year)
            for birthday in readings
            for year in range(first.year, last.year + 1)
            if first <= (day := birthday.in_year(year)) <= last and year >= (birthday.year or 0)
        ]
        if len(readings) == 1:
            for day, age in found:
                items[path, day] = Item(
                    Kind.BIRTHDAY, name_of(path), day, note=path, is_outside=bool(outside), age=age
                )
        elif found or (not readings and re.fullmatch(r"\d+([-./]\d+){2}", text)):
            unclear.add(path)
    return list(items.values()), sorted(unclear)


@lru_cache(4096)
def readings_of(text: str) -> frozenset[Birthday]:
    """Return what a date may mean. `03/04/1985` has two readings, and `1985` has none."""
    text = re.sub(r"[t ]\d\d?:\d\d.*", "", text.lower().strip("[] "))
    text = re.sub(r"^(?:--)?(\d{4})?(\d\d)(\d\d)$(?<=.{6})", r"\1-\2-\3", text)
    year = next(map(int, re.findall(r"\d{4}", text)), 0)
    numbers = list(map(int, re.findall(r"(?<!\d)\d\d?(?!\d)", text)))
    named = [n for n, names in enumerate(MONTHS, 1) if re.search(rf"\b(?:{names})\b", text)]
    if named:
        pairs = [(named[0], day) for day in numbers[:1]]
    elif len(numbers) not in (2, 3):
        pairs = []
    elif re.match(r"\d{4}|[-?x]", text):  # The year, or a mark in its place, comes first.
        pairs = [(numbers[-2], numbers[-1])]
    elif "." in text:
        pairs = [(numbers[1], numbers[0])]
    elif re.fullmatch(r"\d\d-\d\d", text) and numbers[0] <= 12:
        pairs = [(numbers[0], numbers[1])]
    else:
        pairs = [(numbers[0], numbers[1]), (numbers[1], numbers[0])]
    readings = set()
    for month, day in pairs:
        with suppress(ValueError):
            date(_LEAP_YEAR, month, day)
            readings.add(Birthday(month, day, None if year in (0, NO_YEAR) else year))
    return frozenset(readings)
