"""Scores sections against words: BM25 of the section, plus a share of its whole note's."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from sqlite3 import Connection
from typing import NamedTuple

from brain.memory.indexing import SHIFT
from brain.memory.terms import terms_of

NAME_WEIGHT, NEAR_WEIGHT, FAR_WEIGHT = 4, 0.5, 0.25
NOTE_SHARE = 0.5
MOST_WORDS = 24
# Scoring is the cost of a search. Words in more notes than this only rank what rarer ones find.
CROWD = 1000
_OWN = "{name text}"
Scores = dict[int, float]


class Word(NamedTuple):
    notes: int  # How many hold it.
    phrases: tuple[str, ...]


class Within(NamedTuple):
    """A condition on `notes`."""

    sql: str = ""
    values: Sequence[object] = ()

    def also(self, sql: str, *values: object) -> "Within":
        return Within(f"{self.sql} AND {sql}" if self.sql else sql, [*self.values, *values])


def look_up(db: Connection, words: Iterable[str]) -> list[Word]:
    """The words that the vault holds, the rarest first. An unknown one may be how one begins."""
    found = {}
    for word in words:
        pair = terms_of(word)
        counts = [_count(db, term, term) for term in dict.fromkeys(pair)]
        # A term holds only letters and digits, so it cannot leave its quotes.
        if any(counts):
            found[pair] = Word(counts[0] or counts[-1], tuple(f'"{term}"' for term in pair))
        elif (len(word) > 1 or not word.isascii()) and (n := _count(db, word, f"{word}\U0010ffff")):
            found[pair] = Word(n, (f'"{word}"*',))
    ordered = sorted(found.values())[:MOST_WORDS]
    # What most notes of a large vault say, such as the text of a template, tells none apart.
    most = max(CROWD, db.execute("SELECT count(*) FROM note_terms_docsize").fetchone()[0] // 3)
    return ordered[:1] + [word for word in ordered[1:] if word.notes <= most]


def _count(db: Connection, first: str, last: str) -> int:
    query = "SELECT total(doc) FROM vocabulary WHERE term BETWEEN ? AND ?"
    return int(db.execute(query, (first, last)).fetchone()[0])


def section_scores(
    db: Connection, words: Sequence[Word], within: Within, pool: int, enough: int
) -> Scores:
    """The best `pool` sections, by id, from the narrowest choice that gives `enough`."""
    scores: Scores = {}
    for choice in _choices(words):
        scores = _scores(db, words, choice, within, pool)
        if len(scores) >= enough:
            break
    return scores


def named_scores(db: Connection, words: Sequence[Word], within: Within, pool: int) -> Scores:
    """Like `section_scores`, for sections with one of the words in their name or heading."""
    names = " OR ".join(word.phrases[0] for word in words)
    return _scores(db, words, f"name: ({names})", within, pool) if words else {}


def _scores(
    db: Connection, words: Sequence[Word], choice: str, within: Within, pool: int
) -> Scores:
    inside = f"AND EXISTS (SELECT 1 FROM notes WHERE id = found.rowid >> {SHIFT} AND {within.sql})"
    rows = db.execute(
        f"SELECT rowid, -bm25(section_terms, {NAME_WEIGHT}, 1, {NEAR_WEIGHT}, {FAR_WEIGHT})"
        " FROM section_terms(?) WHERE +rowid IN (SELECT rowid FROM section_terms AS found"
        f" WHERE section_terms MATCH ? {inside if within.sql else ''}) ORDER BY 2 DESC LIMIT ?",
        [_any_of(words), choice, *within.values, pool],
    )
    return dict(rows)


def _choices(words: Sequence[Word]) -> Iterator[str]:
    """Which sections to score. Neighbours add to an entry's score, but do not make it a hit."""
    if not words:
        return
    totals = accumulate(word.notes for word in words)
    rare = [word for word, total in zip(words, totals, strict=True) if total <= CROWD]
    if not rare:
        both = " AND ".join(word.phrases[0] for word in words[:2])
        yield f"name: {words[0].phrases[0]}" + (f" OR {_OWN}: ({both})" if words[1:] else "")
    elif len(rare) < len(words):
        yield f"{_OWN}: ({_any_of(rare, once=True)})"
    yield f"{_OWN}: ({_any_of(words, once=True)})"


def with_note_scores(db: Connection, words: Sequence[Word], sections: Scores) -> Scores:
    """Scaled so that the best section has 1, and the best note adds `NOTE_SHARE`."""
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
    return " OR ".join(dict.fromkeys(phrases) if once else phrases)


def _scaled(scores: Scores) -> Scores:
    best = max(scores.values(), default=0) or 1
    return {key: score / best for key, score in scores.items()}
