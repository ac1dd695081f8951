"""Scores sections against words: BM25 of the section, plus a share of its whole note's."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from sqlite3 import Connection
from typing import NamedTuple

from brain.memory.index.rows import SHIFT
from brain.memory.index.terms import terms_of

NAME_WEIGHT, NEAR_WEIGHT, FAR_WEIGHT = 4, 0.5, 0.25
NOTE_SHARE = 0.5
MAX_WORDS = 24
# Scoring is the cost of a search. Words in more notes than this only rank what rarer ones find.
COMMON_WORD_NOTES = 1000
# To look for a word in names alone is cheaper, but still means going through all its notes.
COMMON_NAME_NOTES = 20_000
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
        # A term holds only letters and digits, so it cannot leave its quotes.
        phrases = tuple(f'"{term}"' for term in pair)
        count = _count(db, phrases[0]) or _count(db, phrases[1])
        if not count and (len(word) > 1 or not word.isascii()):
            phrases = (f'"{word}"*',)
            count = _count(db, phrases[0])
        if count:
            found[pair] = Word(count, phrases)
    ordered = sorted(found.values())[:MAX_WORDS]
    # What most notes of a large vault say, such as the text of a template, tells none apart.
    most = max(
        COMMON_WORD_NOTES, db.execute("SELECT count(*) FROM note_terms_docsize").fetchone()[0] // 3
    )
    return ordered[:1] + [word for word in ordered[1:] if word.notes <= most]


def _count(db: Connection, phrase: str) -> int:
    return int(db.execute("SELECT count(*) FROM note_terms(?)", [phrase]).fetchone()[0])


def section_scores(
    db: Connection, words: Sequence[Word], within: Within, pool: int, enough: int
) -> Scores:
    """The best `pool` sections, by id, from the narrowest choice that gives `enough`."""
    scores: Scores = {}
    for choice in _choices(words):
        scores = _scores(db, _any_of(words), choice, within, pool)
        if len(scores) >= enough:
            break
    return scores


def named_scores(db: Connection, words: Sequence[Word], within: Within, pool: int) -> Scores:
    """The sections with one of the words in their name or heading, scored by that alone."""
    words = _rarest(words, COMMON_NAME_NOTES)
    return _scores(db, f"name: ({_any_of(words, once=True)})", "", within, pool) if words else {}


def _scores(db: Connection, query: str, choice: str, within: Within, pool: int) -> Scores:
    chosen = "+rowid IN (SELECT rowid FROM section_terms(?))"
    inside = f"EXISTS (SELECT 1 FROM notes WHERE id = found.rowid >> {SHIFT} AND {within.sql})"
    rows = db.execute(
        f"SELECT rowid, -bm25(section_terms, {NAME_WEIGHT}, 1, {NEAR_WEIGHT}, {FAR_WEIGHT})"
        f" FROM section_terms(?) AS found WHERE {chosen if choice else 1}"
        f" AND {inside if within.sql else 1} ORDER BY 2 DESC LIMIT ?",
        [query, *filter(None, [choice]), *within.values, pool],
    )
    return dict(rows)


def _choices(words: Sequence[Word]) -> Iterator[str]:
    """Which sections to score. Neighbours add to an entry's score, but do not make it a hit."""
    if not words:
        return
    if not (rare := _rarest(words, COMMON_WORD_NOTES)):
        both = " AND ".join(word.phrases[0] for word in words[:2])
        yield f"name: {words[0].phrases[0]}" + (f" OR {_OWN}: ({both})" if words[1:] else "")
    elif len(rare) < len(words):
        yield f"{_OWN}: ({_any_of(rare, once=True)})"
    yield f"{_OWN}: ({_any_of(words, once=True)})"


def _rarest(words: Sequence[Word], notes: int) -> list[Word]:
    """As many as, between them, stand in no more than this many notes."""
    totals = accumulate(word.notes for word in words)
    return [word for word, total in zip(words, totals, strict=True) if total <= notes]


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
    # A short word is both of its terms. Said twice, it weighs as much as the others.
    return " OR ".join(dict.fromkeys(phrases) if once or len(words) == 1 else phrases)


def _scaled(scores: Scores) -> Scores:
    best = max(scores.values(), default=0) or 1
    return {key: score / best for key, score in scores.items()}
