"""Scores sections against words: BM25 of the section, plus a share of its whole note's."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from sqlite3 import Connection
from typing import NamedTuple

from brain.memory.index.columns import SHIFT, NoteKind
from brain.memory.index.terms import PREFIX_CHARS

NAME_WEIGHT, NEAR_WEIGHT, FAR_WEIGHT = 4, 0.5, 0.25
NOTE_SHARE = 0.5
MAX_WORDS = 24
# Scoring is the cost of a search. Words in more notes than this only rank what rarer ones find.
COMMON_WORD_NOTES = 1000
OWN_COLUMNS = "{name text}"
Scores = dict[int, float]


class Word(NamedTuple):
    notes: int  # How many hold it.
    phrases: tuple[str, ...]
    longer: tuple[str, ...] = ()  # Words that hold it. They make a hit, but add to no score.

    @property
    def any_form(self) -> str:
        """An FTS5 query for all that it finds. A stem finds no more than its own start does."""
        stem, *others = self.phrases
        is_covered = others and len(others[0]) == len('""') + PREFIX_CHARS
        is_covered = is_covered and stem.startswith(others[0][:-1])
        return " OR ".join(dict.fromkeys([*others, *self.longer, *([] if is_covered else [stem])]))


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


class _Candidates(NamedTuple):
    """An SQL condition on `section_terms`, which limits what is scored."""

    sql: str = "1"
    values: Sequence[object] = ()

    @classmethod
    def matching(cls, query: str) -> "_Candidates":
        return cls("+rowid IN (SELECT rowid FROM section_terms(?))", [query])


def rarest_first(db: Connection, words: Iterable[Word]) -> list[Word]:
    """Return the words that are worth scoring, in that order."""
    ordered = sorted(set(words))[:MAX_WORDS]
    # Drop words that are in a third of a large vault, as a template's are: they rank nothing.
    max_notes = max(
        COMMON_WORD_NOTES, db.execute("SELECT count(*) FROM note_terms_docsize").fetchone()[0] // 3
    )
    return ordered[:1] + [word for word in ordered[1:] if word.notes <= max_notes]


def count_notes(db: Connection, phrase: str) -> int:
    return int(db.execute("SELECT count(*) FROM note_terms(?)", [phrase]).fetchone()[0])


def section_scores(
    db: Connection, words: Sequence[Word], within: Within, pool: int, enough: int
) -> Scores:
    """Return the scores of the best `pool` sections, by id.

    Scoring is slow, so it starts with a few candidates, and takes more only if it finds fewer than
    `enough`.
    """
    scores: Scores = {}
    for candidates in _candidates(db, words):
        scores = _scores(db, _any_of(words), candidates, within, pool)
        if len(scores) >= enough:
            break
    return scores


def _scores(
    db: Connection, query: str, candidates: _Candidates, within: Within, pool: int
) -> Scores:
    rows = db.execute(
        f"SELECT rowid, -bm25(section_terms, {NAME_WEIGHT}, 1, {NEAR_WEIGHT}, {FAR_WEIGHT})"
        f" FROM section_terms(?) AS found WHERE {candidates.sql}"
        f" AND {within.for_sections} ORDER BY 2 DESC LIMIT ?",
        [query, *candidates.values, *within.values, pool],
    )
    return dict(rows)


def _candidates(db: Connection, words: Sequence[Word]) -> Iterator[_Candidates]:
    """Yield conditions for the sections to score, from the narrowest to the widest.

    They match only a section's own name and text. Neighbouring entries add to a hit's score, but do
    not make an entry a hit.
    """
    if not words:
        return
    if not (rare := _rarest(words, COMMON_WORD_NOTES)):
        both = " AND ".join(word.phrases[0] for word in words[:2])
        others = f" OR {OWN_COLUMNS}: ({both})" if words[1:] else ""
        yield _Candidates.matching(f"name: {words[0].phrases[0]}{others}")
    elif len(rare) < len(words):
        yield _Candidates.matching(f"{OWN_COLUMNS}: ({_any_of(rare, once=True)})")
    # A section with no neighbours has a score only for words of its own, so it needs no check.
    if span := neighbours_span(db):
        yield _Candidates(
            "(+rowid NOT BETWEEN ? AND ?"
            " OR +rowid IN (SELECT rowid FROM section_terms(?) WHERE rowid BETWEEN ? AND ?))",
            [*span, f"{OWN_COLUMNS}: ({_any_of(words, once=True)})", *span],
        )
    else:
        yield _Candidates()


def neighbours_span(db: Connection) -> tuple[int, int] | None:
    """Return two ids between which lie all sections that have neighbours, if there are any."""
    first, last = db.execute(
        "SELECT (SELECT min(id) FROM notes WHERE kind = :kind),"
        " (SELECT max(id) FROM notes WHERE kind = :kind)",
        {"kind": NoteKind.DATED},
    ).fetchone()
    return None if first is None else (first << SHIFT, (last + 1 << SHIFT) - 1)


def _rarest(words: Sequence[Word], notes: int) -> list[Word]:
    """Return the rarest words, as many as together are in no more than `notes` notes."""
    totals = accumulate(word.notes for word in words)
    return [word for word, total in zip(words, totals, strict=True) if total <= notes]


def with_note_scores(db: Connection, words: Sequence[Word], sections: Scores) -> Scores:
    """Add a share of its note's score to each section's.

    Both are scaled first, so that the best section has 1 and the best note adds `NOTE_SHARE`.
    """
    if not sections:
        return {}
    rows = db.execute(
        f"SELECT rowid, -bm25(note_terms, {NAME_WEIGHT}, 1) FROM note_terms(?)"
        " WHERE +rowid IN (SELECT value FROM json_each(?))",
        [_any_of(words), json.dumps([section >> SHIFT for section in sections])],
    )
    notes = _scaled(dict(rows))
    return {
        section: score + NOTE_SHARE * notes.get(section >> SHIFT, 0)
        for section, score in _scaled(sections).items()
    }


def _any_of(words: Sequence[Word], once: bool = False) -> str:
    phrases = [phrase for word in words for phrase in word.phrases]
    # A short word's two terms are the same. Both are kept, so that it weighs as much as a long one.
    return " OR ".join(dict.fromkeys(phrases) if once or len(words) == 1 else phrases)


def _scaled(scores: Scores) -> Scores:
    best = max(scores.values(), default=0) or 1
    return {key: score / best for key, score in scores.items()}
