"""The `lexicon` table: the vault's own words, in which to find a longer word or a like one.

A row holds all the words of one length, as one text, because `bytes.find` goes through a large
vault's words in a fraction of a millisecond. A word stays after its last note has gone, so whoever
takes one from here must still look it up in the index.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from sqlite3 import Connection

from brain.memory.index.terms import WORD_MAX_CHARS, Terms, spelling_of
from brain.memory.index.words.splitting import is_unspaced

MIN_CHARS = 3
# For more new words of one length than this, a set is quicker than a search for each.
FEW = 50


class Learner(Terms):
    """Gives terms, and adds the words that they came from to the lexicon."""

    def __init__(self) -> None:
        self._met: list[str] = []

    def _of_words(self, found: list[str]) -> str:
        self._met += found
        return super()._of_words(found)

    @contextmanager
    def known(self) -> Iterator[None]:
        """Pass over the words that are met meanwhile, which are in the lexicon already."""
        count = len(self._met)
        yield
        del self._met[count:]

    def save(self, db: Connection) -> None:
        by_length = defaultdict(set)
        for word in set(self._met):
            is_code = word.isascii() and not (word.isalpha() or word.isdecimal())  # Such as a hash.
            if MIN_CHARS <= len(word) <= WORD_MAX_CHARS and not (is_code or is_unspaced(word)):
                by_length[len(word := spelling_of(word))].add(word.encode())
        self._met.clear()
        for length, words in by_length.items():
            row = db.execute("SELECT words FROM lexicon WHERE length = ?", [length]).fetchone()
            held = row[0] if row else b" "
            if len(words) > FEW:
                new = words.difference(held.split())
            else:
                new = {word for word in words if b" %b " % word not in held}
            if new:
                held += b" ".join(sorted(new)) + b" "
                db.execute("INSERT OR IGNORE INTO lexicon VALUES (?, '')", [length])
                db.execute("UPDATE lexicon SET words = ? WHERE length = ?", [held, length])


class Lexicon:
    def __init__(self, db: Connection) -> None:
        self._db = db

    @cached_property
    def _rows(self) -> dict[int, bytes]:
        return dict(self._db.execute("SELECT length, words FROM lexicon"))

    def __contains__(self, word: str) -> bool:
        return f" {word} ".encode() in self._rows.get(len(word), b"")

    def holding(self, part: str, more: int) -> Iterator[str]:
        """Yield the words that hold `part` and at least `more` other letters, shortest first."""
        wanted = part.encode()
        for words in self._of_lengths(range(len(part) + more, WORD_MAX_CHARS + 1)):
            end = 0
            while (at := words.find(wanted, end)) >= 0:
                end = words.find(b" ", at)
                yield words[words.rfind(b" ", 0, at) + 1 : end].decode()

    def like(self, word: str, slips: int) -> list[tuple[int, str]]:
        """Return the words that are at most so many slips away, each after its count of them.

        A slip is a letter that is added, dropped, changed, or swapped with the next.
        """
        from rapidfuzz import distance, process  # Only a typo pays for the import.

        rows = self._of_lengths(range(len(word) - slips, len(word) + slips + 1))
        words = b"".join(rows).decode().split()
        found = process.extract(
            word, words, scorer=distance.OSA.distance, score_cutoff=slips, limit=None
        )
        return sorted((int(count), each) for each, count, _ in found)

    def _of_lengths(self, lengths: Iterable[int]) -> Iterator[bytes]:
        return filter(None, map(self._rows.get, lengths))
