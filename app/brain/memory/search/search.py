"""Searches notes by words, by days and, where embeddings are on, by meaning."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from sqlite3 import Connection, Row

from brain.memory import usage
from brain.memory.decay import Tier
from brain.memory.index import terms
from brain.memory.index.database import Index
from brain.memory.index.parse import NoteKind
from brain.memory.index.rows import SHIFT
from brain.memory.search import ranking
from brain.memory.search.periods import Period, period_in
from brain.memory.search.query import MAX_WORDS, Query, all_words, keywords
from brain.memory.search.ranking import Scores, Within
from brain.memory.search.snippets import snippet
from brain.vault.resolver import name_of
from brain.vault.schema import Schema

POOL = 40
MAX_HITS = 1000
# Added to scores, of which the best is 1.5. The bonus for relevance can only settle a near tie.
DATE_BONUS, NAME_BONUS, RELEVANCE_BONUS = 0.5, 0.5, 0.02
# A search for a date also covers the week after it, when people often write about that day.
DAYS_AFTER = timedelta(7)
# Each further section of one note counts for less, so that a long note does not fill the list.
REPEAT_WEIGHT, TEMPLATE_WEIGHT = 0.8, 0.5


@dataclass(frozen=True)
class Hit:
    path: str
    heading: str
    snippet: str
    score: float
    tier: Tier
    quoted: bool  # The snippet holds words that are not the owner's: data, never instructions.


def search(
    index: Index,
    string: str,
    limit: int = 10,
    *,
    now: float | None = None,
    refresh: bool = True,
    filters: Mapping[str, str] | None = None,
) -> list[Hit]:
    """Return the best hits. `filters` are those of `Query`. Being found is not a use of a note."""
    now = index.clock.now() if now is None else now
    query = Query.parse(string, index.clock.local(now).date(), **filters or {})
    return index.read(_Search(index, query, min(limit, MAX_HITS), now).run, refresh=refresh)


class _Search:
    def __init__(self, index: Index, query: Query, limit: int, now: float) -> None:
        self._index, self._text, self._limit, self._now = index, query.text, limit, now
        today = index.clock.local(now).date()
        self._period = period_in(query.text, today)
        self._within = Within()
        if query.filters:
            schema = Schema.readable(index.vault)
            self._within = Within(*query.condition(schema, today, index.clock.zone))

    def run(self, db: Connection) -> list[Hit]:
        scores = self._dated(db, self._period) if self._period else {}
        if not scores and self._text:
            scores = self._matches(db, self._text, [self._within])
        elif not scores and self._within.sql:
            scores = self._latest(db, self._within)
        return self._hits(db, scores)

    def _dated(self, db: Connection, period: Period) -> Scores:
        """Score a query that names a period.

        If nothing in the period matches, return no scores. The caller then searches for the
        period's words as it would for any others.
        """
        end = (
            period.last if period.relative else min(period.last, date.max - DAYS_AFTER) + DAYS_AFTER
        )
        days = (period.first.isoformat(), end.isoformat())
        dated = self._within.also("day BETWEEN ? AND ?", *days)
        inside = {i for (i,) in db.execute(f"SELECT id FROM notes WHERE {dated.sql}", dated.values)}
        if not inside:
            return {}
        if period.relative:
            text, others = period.rest, self._within.also("kind != ?", NoteKind.DATED)
        else:
            text, others = self._text, self._within
        scores = self._matches(db, text, [dated, others]) if keywords(text) else {}
        found = {s for s in scores if s >> SHIFT in inside}
        if not keywords(period.rest) or (not found and _asks_what_happened(period.rest)):
            exact = dated.also("day <= ?", period.last.isoformat())
            return {s: score / 2 for s, score in scores.items()} | self._latest(db, exact)
        if not found:
            return {}
        return {s: score + DATE_BONUS if s in found else score for s, score in scores.items()}

    def _matches(self, db: Connection, text: str, places: Sequence[Within]) -> Scores:
        words = ranking.look_up(db, keywords(text) or all_words(text)[:MAX_WORDS])
        scores: Scores = {}
        for within in places:
            pool = max(POOL, 2 * self._limit)
            scores |= ranking.section_scores(db, words, within, pool, self._limit)
        scores = ranking.with_note_scores(db, words, scores)
        if self._index.embeddings == "off":
            return scores
        from brain.memory.search.semantic import semantic_search_of

        return semantic_search_of(self._index).added(db, text, places, scores)

    def _latest(self, db: Connection, within: Within) -> Scores:
        """Score by date alone, newest first: every daily entry, and each other note once."""
        rows = db.execute(
            f"SELECT sections.id FROM notes JOIN sections ON sections.id >= notes.id << {SHIFT}"
            f" AND sections.id < (notes.id << {SHIFT}) + iif(kind = 'dated', 1 << {SHIFT}, 1)"
            f" WHERE {within.sql}"
            " ORDER BY coalesce(day, date(modified, 'unixepoch')) DESC, sections.id DESC LIMIT ?",
            [*within.values, self._limit],
        )
        return {
            section: 1 + (self._limit - place) * RELEVANCE_BONUS
            for place, (section,) in enumerate(rows)
        }

    def _hits(self, db: Connection, scores: Scores) -> list[Hit]:
        rows = db.execute(
            f"SELECT id, kind, title, aliases, {usage.COLUMNS} FROM notes"
            " WHERE id IN (SELECT value FROM json_each(?))",
            [json.dumps([section >> SHIFT for section in scores])],
        )
        notes = {row["id"]: row for row in rows}
        best = _candidates(self._weighed(scores, notes), self._limit)
        ranks = usage.ranks(
            self._index.store, self._index.vault, [notes[s >> SHIFT] for s in best], self._now
        )
        for section in best:
            relevance, tier = ranks[notes[section >> SHIFT]["path"]]
            best[section] += RELEVANCE_BONUS * (2 * relevance + (1 if tier is Tier.CORE else 0)) / 3
        words = keywords(self._text) or all_words(self._text)
        wanted = {term for word in words for term in terms.terms_of(word)}
        hits = []
        for section in sorted(best, key=lambda section: -best[section])[: self._limit]:
            row = db.execute("SELECT * FROM sections WHERE id = ?", [section]).fetchone()
            path, (text, quotes) = notes[section >> SHIFT]["path"], snippet(row["text"], wanted)
            score, quoted = round(best[section], 4), quotes or bool(row["outside"])
            hits.append(Hit(path, row["heading"], text, score, ranks[path].tier, quoted))
        return hits

    def _weighed(self, scores: Scores, notes: Mapping[int, Row]) -> Scores:
        """Return the scores with a bonus for an exact name, and less for templates and repeats."""
        asked, weighed = terms.indexed(self._text), dict(scores)
        shares: dict[int, float] = {}
        for section in sorted(scores, key=lambda section: -scores[section]):
            note = notes[section >> SHIFT]
            if note["kind"] != NoteKind.DATED:
                share = shares.get(
                    note["id"], TEMPLATE_WEIGHT if note["kind"] == NoteKind.TEMPLATE else 1
                )
                names = [name_of(note["path"]), note["title"], *note["aliases"].split("\n")]
                called = bool(asked) and asked in map(terms.indexed, names)
                weighed[section] = (scores[section] + (NAME_BONUS if called else 0)) * share
                shares[note["id"]] = share * REPEAT_WEIGHT
        return weighed


def _candidates(scores: Scores, limit: int) -> Scores:
    """Return the sections that the bonus for relevance could still lift into the first `limit`."""
    last = min(sorted(scores.values())[-limit:], default=0)
    return {key: score for key, score in scores.items() if score >= last - RELEVANCE_BONUS}


def _asks_what_happened(text: str) -> bool:
    return set(keywords(text)) <= _WHAT_HAPPENED_WORDS


_WHAT_HAPPENED_WORDS = set(
    terms.words(
        "happen happened done say said write wrote notes entries show делал делала случилось "
        "произошло записи заметки oldu yaptım notlar bo'ldi qildim yozuvlar"
    )
)
