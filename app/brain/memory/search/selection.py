"""Says in SQL which sections a search covers, to count them or to list them by date."""

import json
from collections.abc import Collection, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from brain.memory.index.columns import AMONG, OWN_COLUMNS, SHIFT, NoteKind
from brain.memory.search.spelling import Word

DAY = "coalesce(day, date(modified, 'unixepoch'))"


class Within(NamedTuple):
    """An SQL condition on `notes`, which limits where a search looks."""

    sql: str = ""
    values: Sequence[object] = ()

    def also(self, sql: str, *values: object) -> "Within":
        return Within(f"{self.sql} AND {sql}" if self.sql else sql, [*self.values, *values])

    def both(self, other: "Within") -> "Within":
        return self.also(other.sql, *other.values) if other.sql else self

    @classmethod
    def any_of(cls, places: Sequence["Within"]) -> "Within":
        if not all(place.sql for place in places):
            return cls()
        values = [value for place in places for value in place.values]
        return cls(f"({' OR '.join(place.sql for place in places)})", values)

    @property
    def for_sections(self) -> str:
        """The same condition, on rows of `section_terms` that are called `found`."""
        if not self.sql:
            return "1"
        return f"EXISTS (SELECT 1 FROM notes WHERE id = found.rowid >> {SHIFT} AND {self.sql})"


class Selection(NamedTuple):
    """A statement that gives the ids of some sections, as `id`."""

    sql: str = "SELECT 0 AS id WHERE 0"
    values: Sequence[object] = ()

    @classmethod
    def matching(
        cls, db: Connection, words: Sequence[Word], within: Within, *, every: bool = False
    ) -> "Selection":
        """Select the sections that hold any of the words, or `every` one."""
        if not words:
            return cls()
        query = (" AND " if every else " OR ").join(f"({word.any_form})" for word in words)
        if neighbours_span(db):  # Only then is it worth the time to tell the columns apart.
            query = f"{OWN_COLUMNS}: ({query})"
        sql = f"SELECT rowid AS id FROM section_terms(?) AS found WHERE {within.for_sections}"
        return cls(sql, [query, *within.values])

    @classmethod
    def listing(cls, within: Within) -> "Selection":
        """Select every daily entry, and each other note once."""
        return cls(
            # A note's first section needs no looking up. Only an ignored file has none.
            f"SELECT id FROM (SELECT id << {SHIFT} AS id FROM notes"
            f" WHERE +kind NOT IN ('dated', 'ignored') AND ({within.sql})"
            " UNION ALL SELECT sections.id FROM notes JOIN sections"
            f" ON sections.id >= notes.id << {SHIFT} AND sections.id < notes.id + 1 << {SHIFT}"
            f" WHERE kind = 'dated' AND ({within.sql}))",
            [*within.values, *within.values],
        )

    @classmethod
    def showing(cls, signs: Sequence[str], within: Within) -> "Selection":
        """Select the sections that have all of these signs, which no index holds."""
        has_all = " AND ".join("instr(heading || text, ?)" for _ in signs)
        sql = f"SELECT id FROM sections AS found WHERE {has_all} AND {within.for_sections}"
        return cls(sql, [*signs, *within.values])

    def plus(self, other: "Selection") -> "Selection":
        return Selection(f"{self.sql} UNION {other.sql}", [*self.values, *other.values])

    def minus(self, sections: Collection[int]) -> "Selection":
        if not sections:
            return self
        return Selection(
            f"SELECT id FROM ({self.sql}) WHERE +id NOT {AMONG}",
            [*self.values, json.dumps(list(sections))],
        )

    def count(self, db: Connection) -> int:
        return int(db.execute(f"SELECT count(*) FROM ({self.sql})", self.values).fetchone()[0])

    def last(self, db: Connection, limit: int) -> list[int]:
        """Return those that were indexed last. It is far quicker than to sort all by date."""
        rows = db.execute(f"{self.sql} ORDER BY 1 DESC LIMIT ?", [*self.values, limit])
        return [section for (section,) in rows]

    def by_date(self, db: Connection, limit: int, *, newest: bool = True) -> list[int]:
        way = "DESC" if newest else "ASC"
        rows = db.execute(
            f"SELECT chosen.id FROM ({self.sql}) AS chosen"
            f" CROSS JOIN notes ON notes.id = chosen.id >> {SHIFT}"
            f" ORDER BY {DAY} {way}, chosen.id {way} LIMIT ?",
            [*self.values, limit],
        )
        return [section for (section,) in rows]


def neighbours_span(db: Connection) -> tuple[int, int] | None:
    """Return two ids between which lie all sections that have neighbours, if there are any."""
    dated = f"FROM notes INDEXED BY notes_dated WHERE kind = '{NoteKind.DATED}'"
    sql = f"SELECT (SELECT min(id) {dated}), (SELECT max(id) {dated})"
    first, last = db.execute(sql).fetchone()
    return None if first is None else (first << SHIFT, (last + 1 << SHIFT) - 1)
