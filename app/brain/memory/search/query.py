"""Splits a search string into words and filters. None of it reaches SQL or FTS5 as syntax."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from sqlite3 import Connection

from brain.errors import BrainError, Translatable
from brain.memory.index import terms
from brain.memory.search.filters import BUILT_IN, Filter, property_keys
from brain.memory.search.periods import period_in
from brain.text import encodable

QUERY_MAX_CHARS = 10_000
MAX_WORDS, MAX_FILTERS = 200, 20
# A phone's keyboard curls the quotes. A web address, `std::map` and 14:30 are no filters.
_QUOTED = r'["“„«]([^"“”«»]+)["“”»]'
_FILTER = re.compile(
    rf'(?<!\S)-?(?:{_QUOTED}|([^\W\d][^\s:"]*)):(?![:/\\]\S)'
    rf'(?:{_QUOTED}|\[\[([^\]]+)\]\]|([^\s"]+))'
)


class Order(StrEnum):
    BEST = "best"
    NEWEST = "newest"
    OLDEST = "oldest"


@dataclass
class Query:
    text: str = ""
    filters: list[Filter] = field(default_factory=list)
    order: Order = Order.BEST
    not_filters: list[str] = field(default_factory=list)  # They are left in the text.

    @classmethod
    def parse(cls, db: Connection, string: str, today: date, given: Mapping[str, str]) -> "Query":
        """Parse a string. Filters may be in it, as in `tag:client`, or be `given` beside it."""
        if len(string) > QUERY_MAX_CHARS:
            raise BrainError(
                Translatable("A search may have at most {limit} characters.", limit=QUERY_MAX_CHARS)
            )
        query = cls()

        def rest(match: re.Match[str]) -> str:
            name, value = filter(None, match.groups())
            if query._take(db, Filter(name.lower(), value, match[0][0] == "-"), today):
                return ""
            query.not_filters.append(match[0])
            return match[0]

        query.text = _FILTER.sub(rest, _clean(string)).strip()
        for name, value in given.items():
            if value and not query._take(db, Filter(name, _clean(value)), today):
                raise BrainError(
                    Translatable(
                        "{name} takes a day such as 2027-01-31, or “last week”.", name=name
                    )
                )
        return query

    def value_of(self, name: str) -> str | None:
        """Return what a filter of this name asks for, if there is one."""
        return next((f.value for f in self.filters if f.name == name and not f.is_negated), None)

    def _take(self, db: Connection, wanted: Filter, today: date) -> bool:
        """Add a filter or an order; return whether it is one."""
        name, value, _ = wanted
        if len(self.filters) + len(self.not_filters) >= MAX_FILTERS:
            raise BrainError(
                Translatable("A search may have at most {limit} filters.", limit=MAX_FILTERS)
            )
        if name == "sort" and value.lower() in list(Order):
            self.order = Order(value.lower())
            return True
        if name in ("since", "until") and not period_in(value, today):
            return False
        if is_known := name in BUILT_IN or bool(property_keys(db, name)):
            self.filters.append(wanted)
        return is_known


def keywords(text: str) -> list[str]:
    return [word for word in all_words(text) if word not in terms.STOP_WORDS][:MAX_WORDS]


def signs(text: str) -> list[str]:
    """Return the emoji and currency signs of a text that has no word to seek."""
    found = dict.fromkeys(c for c in text if unicodedata.category(c) in ("So", "Sc"))
    return list(found)[:MAX_FILTERS] if found and not all_words(text) else []


def all_words(text: str) -> list[str]:
    return list(dict.fromkeys(terms.words(text)))


def _clean(text: str) -> str:
    return encodable(text.replace("\0", " "))
