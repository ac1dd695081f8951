"""Searches notes by words, by days and, where embeddings are on, by meaning."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from sqlite3 import Connection
from typing import TYPE_CHECKING

from brain.memory.index import terms
from brain.memory.index.columns import SECTION_MAX_CHARS, SHIFT, NoteKind
from brain.memory.index.database import Index
from brain.memory.index.readings import Missing
from brain.memory.search import backlinks, bm25
from brain.memory.search.filters import LINKS_TO, condition
from brain.memory.search.hits import Hit, hits_of, line_hits
from brain.memory.search.periods import Period, period_in
from brain.memory.search.query import Order, Query, keywords, signs
from brain.memory.search.ranking import Ranking
from brain.memory.search.selection import Selection, Within
from brain.memory.search.spelling import Correction, Spelling, Word

if TYPE_CHECKING:
    from brain.memory.index.views import Entry

MAX_HITS = 1000
# A search for a date also covers the week after it, when people often write about that day.
DAYS_AFTER = timedelta(7)
NO_FILES = Within("kind != ?", [NoteKind.FILE])


@dataclass(frozen=True)
class Results:
    """One page of hits, and what a reader must know to trust it."""

    hits: list[Hit] = field(default_factory=list)
    total: int = 0  # On all pages.
    offset: int = 0  # How many come before this page.
    order: Order = Order.BEST
    # How many hold every word and lie in the period, if the page does not hold all.
    # It is 0 if they were not counted.
    exact: int = 0
    corrections: Sequence[Correction] = ()
    not_filters: Sequence[str] = ()  # These look like filters, but were searched as words.
    is_filtered: bool = False
    is_period_empty: bool = False  # Nothing matches in the days that the query names.
    files: Missing = field(default_factory=Missing)

    @property
    def next_offset(self) -> int | None:
        shown = self.offset + len(self.hits)
        return shown if shown < self.total else None


def search(
    index: Index,
    string: str,
    limit: int = 10,
    *,
    offset: int = 0,
    now: float | None = None,
    refresh: bool = True,
    filters: Mapping[str, str] | None = None,
    omit: Collection["Entry"] = (),
    plain: bool = False,
) -> Results:
    """Return `limit` hits after the first `offset`. Being found is not a use of a note.

    `filters` are those of `Query`. The entries in `omit` are neither found nor counted.
    Snippets are Markdown, or `plain` text for the owner to read.
    """
    at = index.clock.now() if now is None else now

    def run(db: Connection) -> Results:
        query = Query.parse(db, string, index.clock.local(at).date(), filters or {})
        found = _Search(index, db, query, at, omit)
        return found.page(min(offset, 2**31), min(limit, MAX_HITS), plain)

    return index.read(run, refresh=refresh)


class _Search:
    def __init__(
        self, index: Index, db: Connection, query: Query, now: float, omit: Collection["Entry"]
    ) -> None:
        self._index, self._db, self._query, self._now = index, db, query, now
        today = index.clock.local(now).date()
        self._omitted_lines = {
            (entry.path, entry.line + n)
            for entry in omit
            for n in range(entry.text.count("\n") + 2)
        }
        self._omitted = {section for entry in omit for section in _sections_of(db, entry)}
        self._spelling = Spelling(db, self._omitted)
        self._within = condition(index, db, query.filters, today)
        self._period = period_in(query.text, today)
        self._signs = signs(query.text)
        # What is found is all that is `_listed`, and what matches in one of the `_places`.
        self._listed: Within | None = None
        self._places = [self._within]
        self._is_period_empty = bool(self._period and not self._keep_to(self._period))
        if self._is_period_empty or not self._period:
            self._spelling, self._listed = Spelling(db, self._omitted), None
            self._ranking, self._places = self._seeking(query.text), [self._within]
            if not query.text and (query.filters or query.order is not Order.BEST):
                # Every recording and photo would crowd any list but a folder's.
                self._listed = self._within.both(Within() if query.value_of("folder") else NO_FILES)

    def page(self, offset: int, limit: int, plain: bool) -> Results:
        if not self._query.text and (name := self._query.value_of(LINKS_TO)):
            return self._backlinks(name, offset, limit, plain)
        order: dict[int, float] = {}
        last = float("inf")
        for section, score in self._in_order(offset + limit):
            if section not in order:
                order[section] = last = min(score, last)
            if len(order) == offset + limit:
                break
        total = len(order) if len(order) < offset + limit else max(self._total(), len(order))
        scores = dict(list(order.items())[offset:])
        wanted, ranks = self._spelling.terms, self._ranking.ranks
        return Results(
            hits_of(self._index, self._db, scores, wanted, self._now, ranks, plain=plain),
            total,
            offset,
            Order.NEWEST if self._listed and self._query.order is Order.BEST else self._query.order,
            self._count_exact(total) if len(scores) < total else 0,
            self._spelling.corrections,
            self._query.not_filters,
            is_filtered=bool(self._query.filters) or self._query.order is not Order.BEST,
            is_period_empty=self._is_period_empty,
            files=self._index.readings(self._db).missing() if self._ranking.text else Missing(),
        )

    def _backlinks(self, name: str, offset: int, limit: int, plain: bool) -> Results:
        links, newest = backlinks.links_to(self._db, name), self._query.order is not Order.OLDEST
        order = Order.NEWEST if newest else Order.OLDEST
        rows = [
            row
            for group in self._groups
            for row in backlinks.lines(self._db, links, self._within.both(group), newest=newest)
            if (row["path"], row["line"]) not in self._omitted_lines
        ]
        hits = line_hits(self._index, rows[offset : offset + limit], self._now, plain=plain)
        return Results(hits, len(rows), offset, order, is_filtered=True)

    def _keep_to(self, period: Period) -> bool:
        """Narrow the search to a period that the query names; return whether that finds any."""
        end = period.last
        if not period.relative:
            end = min(end, date.max - DAYS_AFTER) + DAYS_AFTER
        dated = self._within.also("day BETWEEN ? AND ?", str(period.first), str(end))
        rows = self._db.execute(f"SELECT id FROM notes WHERE {dated.sql}", dated.values)
        if not (inside := {note for (note,) in rows}):
            return False
        text, others = self._query.text, self._within
        if period.relative:
            text, others = period.rest, self._within.also("kind != ?", NoteKind.DATED)
        if _asks_what_happened(period.rest):
            text = "" if period.relative else text
            self._listed = self._in_period()
        self._ranking, self._places = self._seeking(text, inside), [dated, others]
        scores = self._ranking.scores(self._places)
        return bool(self._listed) or any(section >> SHIFT in inside for section in scores)

    def _seeking(self, text: str, favoured: Collection[int] = ()) -> Ranking:
        dates = {*keywords(text)} - {*keywords(self._period.rest if self._period else text)}
        self._sought = list(dict.fromkeys(filter(None, self._spelling.look_up(text, dates))))
        words = bm25.rarest_first(self._db, self._sought)
        return Ranking(self._index, self._db, self._now, text, words, self._omitted, favoured)

    def _in_order(self, count: int) -> Iterator[tuple[int, float]]:
        """Yield the first `count` sections at least, with their scores. Some come twice."""
        db, order = self._db, self._query.order

        def by_date(chosen: Selection, score: float) -> Iterator[tuple[int, float]]:
            return ((s, score) for s in chosen.by_date(db, count, newest=order is not Order.OLDEST))

        for group in self._groups:
            if self._listed or self._signs or order is not Order.BEST:
                yield from by_date(self._exact(group), 1)
            if order is Order.BEST:
                yield from self._ranking.best_first([place.both(group) for place in self._places])
            # What is left has a word only inside a longer one, or only one that is not scored.
            scored = [word for word in self._ranking.words if not word.longer]
            if order is not Order.BEST:
                yield from by_date(self._found(group), 0)
            elif len(scored) < len(self._sought):
                yield from ((section, 0) for section in self._found(group).last(db, count))

    @cached_property
    def _groups(self) -> list[Within]:
        """Return the files that come first, and Obsidian's excluded files, if there are any."""
        settings = self._index.vault.settings
        if not settings.excluded:
            return [Within()]
        self._db.create_function("is_excluded", 1, settings.is_excluded)
        return [Within("NOT is_excluded(path)"), Within("is_excluded(path)")]

    def _found(self, group: Within) -> Selection:
        if self._signs:
            return self._exact(group)
        within = Within.any_of(self._places).both(group)
        found = Selection.matching(self._db, self._sought, within)
        if self._listed:
            found = found.plus(Selection.listing(self._listed.both(group)))
        return found.minus(self._omitted)

    def _total(self) -> int:
        close: set[int] = set()  # In meaning, though they may share no word.
        if self._index.embeddings != "off" and self._query.order is Order.BEST:
            for group in self._groups:
                close.update(self._ranking.scores([place.both(group) for place in self._places]))
        return len(close) + self._found(Within()).minus(close).count(self._db)

    def _exact(self, group: Within) -> Selection:
        """Select the hits that hold every word that the vault has, and lie in the period."""
        if self._signs:
            return Selection.showing(self._signs, self._within.both(group)).minus(self._omitted)
        if self._listed:
            return Selection.listing(self._listed.both(group)).minus(self._omitted)
        words, within = list(filter(None, self._required())), self._in_period().both(group)
        return Selection.matching(self._db, words, within, every=True).minus(self._omitted)

    def _count_exact(self, total: int) -> int:
        required = [] if self._listed else self._required()
        if not all(required):
            return 0
        if len(required) <= 1 and not self._period and self._index.embeddings == "off":
            return total
        # Where every word is common, the count is slow, and tells nothing.
        is_common = required and all(word and word.is_common for word in required)
        if is_common and not (self._period or self._query.filters):
            return 0
        return self._exact(Within()).count(self._db)

    def _required(self) -> list[Word | None]:
        return self._spelling.look_up(self._period.rest if self._period else self._query.text)

    def _in_period(self) -> Within:
        if not self._period:
            return self._within
        days = map(str, (self._period.first, self._period.last))
        return self._within.also("day BETWEEN ? AND ?", *days)


def _sections_of(db: Connection, entry: "Entry") -> list[int]:
    """Return the sections that hold an entry. A long one is in several pieces."""
    rows = db.execute(
        f"SELECT sections.id, text FROM notes JOIN sections ON sections.id"
        f" BETWEEN notes.id << {SHIFT} AND (notes.id + 1 << {SHIFT}) - 1"
        " WHERE path = ? AND heading = ? ORDER BY sections.id DESC",
        [entry.path, f"{entry.time} [{entry.kind}]"],
    ).fetchall()
    if len(entry.text) > SECTION_MAX_CHARS:
        return [section for section, text in rows if text in entry.text]
    return [section for section, text in rows if text == entry.text]


def _asks_what_happened(text: str) -> bool:
    return set(keywords(text)) <= _WHAT_HAPPENED_WORDS


_WHAT_HAPPENED_WORDS = set(
    terms.words(
        "happen happened done say said write wrote notes entries show делал делала случилось "
        "произошло записи заметки oldu yaptım notlar bo'ldi qildim yozuvlar"
    )
)
