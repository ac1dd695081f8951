"""Splits a search string into words and filters. None of it reaches SQL or FTS5 as syntax."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo

from brain.errors import BrainError
from brain.memory.index import terms
from brain.memory.search.periods import period_in
from brain.vault.schema import Schema

QUERY_MAX_CHARS = 10_000
MAX_WORDS = 200
FILTERS = ("type", "tag", "folder", "since", "until")
_FILTER = re.compile(rf'(?<!\S)({"|".join(FILTERS)}):(?:"([^"]+)"|([^\s"]+))')


@dataclass
class Query:
    text: str
    filters: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def parse(cls, string: str, today: date, **given: str) -> "Query":
        """Parse a string. Filters may be in it, as in `tag:client`, or be `given` beside it."""
        if len(string) > QUERY_MAX_CHARS:
            raise BrainError(f"A search may have at most {QUERY_MAX_CHARS} characters.")
        filters = [(name, _clean(value)) for name, value in given.items() if value]
        for name, value in filters:
            if name in ("since", "until") and not period_in(value, today):
                raise BrainError(f"{name} takes a day such as 2027-01-31, or “last week”.")

        def take(match: re.Match[str]) -> str:
            name, value = match[1], match[2] or match[3]
            if name in ("since", "until") and not period_in(value, today):
                return match[0]
            filters.append((name, value))
            return ""

        return cls(_FILTER.sub(take, _clean(string)).strip(), filters)

    def condition(self, schema: Schema, today: date, zone: tzinfo) -> tuple[str, list[object]]:
        """Return the filters as an SQL condition on `notes`, and the values to bind to it."""
        clauses: list[str] = []
        values: list[object] = []
        for name, value in self.filters:
            if name == "type":
                wanted = schema.type_of(value)
                names = [value, wanted, *(a for a, t in schema.type_aliases.items() if t == wanted)]
                clauses.append(f"type COLLATE NOCASE IN ({', '.join('?' * len(names))})")
                values += names
            elif name == "tag":
                # As in Obsidian, a tag covers those nested under it.
                lines = "char(10) || tags || char(10)"
                clauses.append(f"(instr({lines}, ?) OR instr({lines}, ?))")
                values += [f"\n{value.lstrip('#').lower()}{end}" for end in "\n/"]
            elif name == "folder":
                clauses.append("substr(path, 1, ?) = ? COLLATE NOCASE")
                values += [len(value.strip("/")) + 1, f"{value.strip('/')}/"]
            elif period := period_in(value, today):
                sign, day = (">=", period.first) if name == "since" else ("<", period.last)
                if name == "until" and day < date.max:
                    day += timedelta(days=1)  # The last day is included.
                clauses.append(f"iif(day IS NULL, modified {sign} ?, day {sign} ?)")
                values += [datetime.combine(day, time(), zone).timestamp(), day.isoformat()]
        return " AND ".join(clauses), values


def keywords(text: str) -> list[str]:
    return [word for word in all_words(text) if word not in terms.STOP_WORDS][:MAX_WORDS]


def all_words(text: str) -> list[str]:
    return list(dict.fromkeys(terms.words(text)))


def _clean(text: str) -> str:
    return text.replace("\0", " ").encode(errors="replace").decode()
