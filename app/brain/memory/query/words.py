"""Matches words in a query. They are split, folded and stemmed as search does it.

Search also takes a word's first five letters, and corrects typos, since it ranks what it finds. A
list or a sum has no ranks, so here "contract" must not find "control".
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from brain.memory.index import terms
from brain.memory.index.words import numbers, splitting


class Wanted(NamedTuple):
    stem: str
    is_start: bool  # Any word that starts so will do.

    def is_among(self, stems: frozenset[str]) -> bool:
        return any(s.startswith(self.stem) for s in stems) if self.is_start else self.stem in stems

    @property
    def phrase(self) -> str:
        """Return it for FTS5, where each stem is followed by its word's first five letters."""
        if self.is_start:
            return f'"{self.stem}"*'
        if len(self.stem) == terms.PREFIX_CHARS and self.stem.isascii():
            return f'"{self.stem} {self.stem[:-1]}"*'  # Alone, it could be the start of any word.
        return f'"{self.stem}"'


def matcher(words: str) -> Callable[[str], bool]:
    """Return a test for whether a text has each of the words, in any of its forms."""
    wanted = _wanted(words)

    def has_all(text: str) -> bool:
        stems = _stems(text)
        return all(each.is_among(stems) for each in wanted)

    return has_all


@lru_cache(maxsize=2048)
def _stems(text: str) -> frozenset[str]:
    return frozenset(terms.indexed(text).split()[::2])  # A word's stem is the first of two terms.


def notes_with(db: Connection, words: str) -> set[str]:
    """Return the paths of the notes that have each of the words, anywhere."""
    rows = db.execute(
        "SELECT path FROM note_terms JOIN notes ON id = note_terms.rowid WHERE note_terms MATCH ?",
        [" AND ".join(each.phrase for each in _wanted(words))],
    )
    return {path for (path,) in rows}


def _wanted(words: str) -> list[Wanted]:
    if {"OR", "AND", "NOT"}.intersection(words.split()):
        raise ValueError("all the words must match; join several calls with OR, AND or NOT")
    if not (wanted := list(_read(words))):
        raise ValueError("there is no word to match; use LIKE or REGEXP for signs")
    return wanted


def _read(words: str) -> Iterator[Wanted]:
    for piece in numbers.GROUPED.sub(lambda n: numbers.value_of(n[0]) or n[0], words).split():
        for word in terms.words(piece):
            # Where there are no spaces, the index has pairs of characters.
            is_start = piece.endswith("*") or (len(word) == 1 and splitting.is_unspaced(word))
            yield Wanted(terms.terms_of(word)[0], is_start)
