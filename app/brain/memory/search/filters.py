"""Turns filters, such as `tag:client` or `status:paused`, into an SQL condition on `notes`."""

import json
import operator
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from sqlite3 import Connection
from typing import Any, NamedTuple

from brain.memory.conventions.kinds import CardKind, kind_of
from brain.memory.index.columns import AMONG
from brain.memory.index.database import Index
from brain.memory.index.terms import folded
from brain.memory.search import backlinks
from brain.memory.search.periods import period_in
from brain.memory.search.selection import Within
from brain.vault.names import name_of
from brain.vault.schema import Schema

LINKS_TO = "linksto"
# Any other name is that of a property.
BUILT_IN = ("type", "tag", "folder", "since", "until", LINKS_TO)
ANY_VALUE = "*"
_LINK = re.compile(r"\[\[([^\]|#]*)[^\]|]*(?:\|([^\]]*))?\]\]")
_DAY = re.compile(r"\d{4}-\d\d-\d\d(?![^T ])")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_BOOLEANS = {"true": 1, "yes": 1, "false": 0, "no": 0}


class Filter(NamedTuple):
    name: str
    value: str
    is_negated: bool = False


def condition(index: Index, db: Connection, filters: Iterable[Filter], today: date) -> Within:
    """Return the condition that a note meets if it passes every filter."""
    within = Within()
    for name, value, is_negated in filters:
        if name == "type":
            each = _of_type(index, db, value)
        elif name == "tag":
            tags = json.dumps(_under(db, "tag", "tags", value.lstrip("#")))
            each = Within(f"path IN (SELECT path FROM tags WHERE tag {AMONG})", [tags])
        elif name == "folder":
            each = Within(f"folder {AMONG}", [json.dumps(_under(db, "folder", "notes", value))])
        elif name == LINKS_TO:
            links = backlinks.links_to(db, value)
            each = Within(f"path IN (SELECT path FROM links WHERE {links.sql})", links.values)
        elif name in ("since", "until"):
            each = _on_days(name, value, today, index.clock.zone)
        else:
            each = _with_property(db, name, value)
        within = within.also(f"NOT ({each.sql})" if is_negated else each.sql, *each.values)
    return within


def property_keys(db: Connection, name: str) -> list[str]:
    """Return the vault's spellings of a property's name."""
    return [key for key in _distinct(db, "key", "properties") if folded(key) == folded(name)]


def _of_type(index: Index, db: Connection, value: str) -> Within:
    """Select the notes that name this type, and the cards that the vault marks in its own way."""
    from brain.memory.conventions.card_types import Conventions  # Few searches need it.

    schema = Schema.readable(index.vault)
    wanted = schema.type_of(value)
    aliases = (alias for alias, kind in schema.type_aliases.items() if kind == wanted)
    names = set(map(folded, [value, wanted, *aliases]))
    types = [each for each in _distinct(db, "type", "notes") if _spellings(each) & names]
    # Where some notes say `type: client`, those of `type: company` are not meant too.
    kind = kind_of(wanted) if wanted in list(CardKind) or not types else None
    cards = list(Conventions(index).cards(kind)) if kind else []
    return Within(f"(type {AMONG} OR path {AMONG})", [json.dumps(types), json.dumps(cards)])


def _under(db: Connection, column: str, table: str, top: str) -> list[str]:
    """Return the tags or folders that are `top`, or nested under it."""
    start = f"{folded(top.strip('/'))}/".lstrip("/")
    return [each for each in _distinct(db, column, table) if f"{folded(each)}/".startswith(start)]


def _on_days(name: str, value: str, today: date, zone: tzinfo) -> Within:
    period = period_in(value, today)
    assert period
    sign, day = (">=", period.first) if name == "since" else ("<", period.last)
    if name == "until" and day < date.max:
        day += timedelta(days=1)  # The last day is included.
    start = datetime.combine(day, time(), zone).timestamp()
    return Within(f"iif(day IS NULL, modified {sign} ?, day {sign} ?)", [start, day.isoformat()])


def _with_property(db: Connection, name: str, value: str) -> Within:
    keys, fits = json.dumps(property_keys(db, name)), _test_for(value)
    rows = db.execute(f"SELECT DISTINCT value FROM properties WHERE key {AMONG}", [keys])
    values = [held for (held,) in rows if fits(held)]
    return Within(
        f"path IN (SELECT path FROM properties WHERE key {AMONG} AND value {AMONG})",
        [keys, json.dumps(values)],
    )


def _test_for(value: str) -> Callable[[Any], bool]:
    """Return the test that a property's value must pass: `paused`, `>100`, `<2027-03` or `*`."""
    if not (compared := re.fullmatch(r"([<>]=?)(.+)", value)):
        wanted, number = folded(value), _as_number(folded(value))
        return lambda held: value == ANY_VALUE or wanted in _spellings(held) or held == number
    passes, bound = _COMPARISONS[compared[1]], folded(compared[2])
    number = _as_number(bound)

    def compare(held: Any) -> bool:
        if not isinstance(held, str):
            return number is not None and bool(passes(held, number))
        # A date is compared as far as the bound goes, so <=2027-03 takes in all of March.
        is_comparable = number is None or bool(_DAY.match(held) and len(bound) == len("2027"))
        return is_comparable and bool(passes(folded(held).lstrip("[")[: len(bound)], bound))

    return compare


def _spellings(value: object) -> set[str]:
    """Return what may be typed for a value. A link goes by its name or label, a time by its day."""
    text = str(value)
    if link := _LINK.fullmatch(text):
        return set(map(folded, [link[1], name_of(link[1]), link[2] or link[1]]))
    day = _DAY.match(text)
    return {folded(text), day[0]} if day else {folded(text)}


def _as_number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else _BOOLEANS.get(text)


def _distinct(db: Connection, column: str, table: str) -> list[str]:
    return [value for (value,) in db.execute(f"SELECT DISTINCT {column} FROM {table}")]
