"""Scores sections against words: BM25 of the section, plus a share of its whole note's."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from sqlite3 import Connection
from typing import NamedTuple

from brain.memory.index.columns import AMONG, OWN_COLUMNS, SHIFT
from brain.memory.search import spelling
from brain.memory.search.selection import Within, neighbours_span
from brain.memory.search.spelling import Word

NAME_WEIGHT, NEAR_WEIGHT, FAR_WEIGHT = 4, 0.5, 0.25
NOTE_SHARE = 0.5
MAX_SCORED_WORDS = 24
Scores = dict[int, float]


class _Candidates(NamedTuple):
    """The sections to score: those that an FTS5 query finds, and that meet an SQL condition."""

    query: str
    sql: str = "1"
    values: Sequence[object] = ()


def rarest_first(db: Connection, words: Iterable[Word]) -> list[Word]:
    """Return the words that are worth scoring, in that order."""
    ordered = sorted(set(words))[:MAX_SCORED_WORDS]
    # Drop words that are in a third of a large vault, as a template's are: they rank nothing.
    notes = db.execute("SELECT count(*) FROM note_terms_docsize").fetchone()[0]
    return ordered[:1] + [w for w in ordered[1:] if not w.is_common or w.notes <= notes // 3]


def section_scores(
    db: Connection, words: Sequence[Word], within: Within, pool: int, enough: int
) -> Scores:
    """Return the scores of the best `pool` sections, by id.

    Scoring is slow, so it starts with a few candidates, and takes more only if it finds fewer than
    `enough`.
    """
    scores: Scores = {}
    for query, sql, values in _candidates(db, words, within, enough):
        rows = db.execute(
            f"SELECT rowid, -bm25(section_terms, {NAME_WEIGHT}, 1, {NEAR_WEIGHT}, {FAR_WEIGHT})"
            f" FROM section_terms(?) AS found WHERE {sql}"
            f" AND {within.for_sections} ORDER BY 2 DESC LIMIT ?",
            [query, *values, *within.values, pool],
        )
        if len(scores := dict(rows)) >= enough:
            break
    return scores


def _candidates(
    db: Connection, words: Sequence[Word], within: Within, enough: int
) -> Iterator[_Candidates]:
    """Yield the sections to score, from the fewest to all.

    They match only in their own name and text. Neighbouring entries add to a hit's score, but do
    not make an entry a hit.
    """
    if not words:
        return
    query, among = _any_of(words), "+rowid IN (SELECT rowid FROM section_terms(?))"
    if not (rare := _rarest(words)):
        both = " AND ".join(word.phrases[0] for word in words[:2])
        others = f" OR {OWN_COLUMNS}: ({both})" if words[1:] else ""
        if _finds(db, likeliest := f"name: {words[0].phrases[0]}{others}", enough):
            yield _Candidates(_any_stem(words), among, [likeliest])
        if not within.sql:
            yield _own(db, _any_stem(words))
    elif len(rare) < len(words):
        yield _Candidates(query, among, [f"{OWN_COLUMNS}: ({_once(_any_of(rare))})"])
    yield _own(db, query)


def _own(db: Connection, query: str) -> _Candidates:
    """Return all the sections that match in their own name or text."""
    # A section with no neighbours has a score only for words of its own, so it needs no check.
    if not (span := neighbours_span(db)):
        return _Candidates(query)
    return _Candidates(
        query,
        "(+rowid NOT BETWEEN ? AND ?"
        " OR +rowid IN (SELECT rowid FROM section_terms(?) WHERE rowid BETWEEN ? AND ?))",
        [*span, f"{OWN_COLUMNS}: ({_once(query)})", *span],
    )


def _finds(db: Connection, query: str, count: int) -> bool:
    sql = "SELECT 1 FROM section_terms(?) LIMIT 1 OFFSET ?"
    return bool(db.execute(sql, [query, count - 1]).fetchall())


def _rarest(words: Sequence[Word]) -> list[Word]:
    """Return the rarest words, as many as together are in fewer notes than a common one."""
    totals = accumulate(word.notes for word in words)
    return list(words[: sum(total <= spelling.COMMON_WORD_NOTES for total in totals)])


def with_note_scores(db: Connection, words: Sequence[Word], sections: Scores) -> Scores:
    """Add a share of its note's score to each section's.

    Both are scaled first, so that the best section has 1 and the best note adds `NOTE_SHARE`.
    """
    if not sections:
        return {}
    query = _any_of(words) if _rarest(words) else _any_stem(words)
    rows = db.execute(
        f"SELECT rowid, -bm25(note_terms, {NAME_WEIGHT}, 1) FROM note_terms(?)"
        f" WHERE +rowid {AMONG}",
        [query, json.dumps([section >> SHIFT for section in sections])],
    )
    notes = _scaled(dict(rows))
    return {
        section: score + NOTE_SHARE * notes.get(section >> SHIFT, 0)
        for section, score in _scaled(sections).items()
    }


def _any_of(words: Sequence[Word]) -> str:
    query = " OR ".join(phrase for word in words for phrase in word.phrases)
    # A short word's two terms are the same. Both are kept, so that it weighs as much as a long one.
    return _once(query) if len(words) == 1 else query


def _once(query: str) -> str:
    return " OR ".join(dict.fromkeys(query.split(" OR ")))


def _any_stem(words: Sequence[Word]) -> str:
    """Return a query for common words. Their starts would double its time, and rank no better."""
    return " OR ".join(word.phrases[0] for word in words)


def _scaled(scores: Scores) -> Scores:
    best = max(scores.values(), default=0) or 1
    return {key: score / best for key, score in scores.items()}
