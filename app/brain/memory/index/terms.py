"""Turns words into the terms that the index holds, with no language setting.

A word gives two terms. One is its stem, Russian or English by its script. The other is its first
five letters in plain Latin, which copes with Turkish and Uzbek endings and matches a word across
alphabets.
"""

import re
import threading
from functools import lru_cache
from itertools import chain
from pathlib import Path

import anyascii
import Stemmer

from brain.memory.index.words import numbers, splitting
from brain.memory.index.words.splitting import normal
from brain.memory.index.words.splitting import words as words

PREFIX_CHARS, WORD_MAX_CHARS = 5, 40
CACHE_SIZE = 2**17
_CYRILLIC = re.compile("[\u0400-\u052f]")
_MORE_LATIN = re.compile("[\u00df-\u00f6\u00f8-\u02af]")
# As Uzbek, which is written in both alphabets, pairs them.
_LATIN = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхыэўқғҳ", "abvgdejziyklmnoprstufxieoqgh", strict=True))
    | {"ц": "ts", "ч": "ch", "ш": "sh", "щ": "sh", "ю": "yu", "я": "ya", "ъ": "", "ь": ""}
)
# A question asks "did I buy", and the note says "bought". No stemmer joins those.
_PLAIN_FORMS = {
    form: line.split()[0]
    for line in Path(__file__).with_name("irregular_words.txt").read_text("utf-8").splitlines()
    for form in line.split()[1:]
}
_stemmers = {language: Stemmer.Stemmer(language, 0) for language in ("english", "russian")}
_stemming = threading.Lock()


@lru_cache(maxsize=CACHE_SIZE // 2)
def terms_of(word: str) -> tuple[str, ...]:
    """Return a word's stem and its start. Both hold only letters and digits."""
    word = _PLAIN_FORMS.get(word, word[:WORD_MAX_CHARS])
    latin = in_latin(word)
    stem = _stem("russian", word) if _CYRILLIC.match(word) else _stem("english", latin)
    # A number is kept whole: 100001 has nothing to do with 100002.
    return (stem, latin[:PREFIX_CHARS] if word.isalpha() else latin)


def in_latin(word: str) -> str:
    """Return a word in plain Latin letters, if its script is an alphabet with capitals.

    Other scripts would lose too much, such as their vowels or tones, and only lose their accents.
    """
    if word.isascii():
        return word
    if word == word.upper():
        return splitting.without_accents(word) or word
    return "".join(filter(str.isalnum, anyascii.anyascii(word.translate(_LATIN)))).lower() or word


def spelling_of(word: str) -> str:
    """Return a word with no accents, but for й, which stems need."""
    return word if word.isascii() else "й".join(map(splitting.without_accents, word.split("й")))


def folded(name: str) -> str:
    """Return one form for all ways to type a name: with no case, accents or strokes, as in ø."""
    plain = spelling_of(normal(name).casefold())
    return plain if plain.isascii() else _MORE_LATIN.sub(lambda found: in_latin(found[0]), plain)


def _stem(language: str, word: str) -> str:
    with _stemming:
        stem: str = _stemmers[language].stemWord(word)
    return stem or word


def _unhyphenated(text: str) -> list[str]:
    found = splitting.hyphenated(text) if "-" in text else ()
    return [(first + last).lower() for _, first, last in found]


class Terms(dict[str, str]):
    """Gives the terms of each piece of text between spaces, and remembers those of short ones."""

    def __missing__(self, piece: str) -> str:
        if piece.isascii() and piece.isalpha() and piece[1:].islower():
            terms = self._of_words([piece.lower()])
        elif (tokens := splitting.tokens(plain := normal(piece))) != [piece]:
            terms = " ".join(map(self.__getitem__, tokens + _unhyphenated(plain)))
        else:
            terms = self._of_words(splitting.words_of(piece) + splitting.parts_of(piece))
        if len(self) >= CACHE_SIZE:
            self.clear()
        if len(piece) < WORD_MAX_CHARS:
            self[piece] = terms
        return terms

    def of_text(self, text: str) -> str:
        """Return a text's terms, joined by spaces."""
        terms = " ".join(map(self.__getitem__, splitting.pieces(text) + _unhyphenated(text)))
        grouped = numbers.GROUPED.findall(text)
        return " ".join([terms, *map(self.of_number, grouped)]) if grouped else terms

    def of_number(self, number: str) -> str:
        return self._of_words(numbers.words_of(number))

    def _of_words(self, found: list[str]) -> str:
        return " ".join(chain.from_iterable(map(terms_of, found)))


_terms = Terms()
# Returns the terms of a run of text that has no space in it.
of_piece = _terms.__getitem__
indexed = _terms.of_text


def by_piece(text: str, *, with_numbers: bool) -> list[str]:
    """Return the terms of each piece of `text.split()`. A spaced number's go to its first."""
    found = list(map(of_piece, text.split()))
    for number in numbers.GROUPED.finditer(text) if with_numbers else ():
        found[len(text[: number.start() + 1].split()) - 1] += f" {_terms.of_number(number[0])}"
    return found


def keep_caches_small() -> None:
    """Empty the caches once they have grown, to keep a long-lived process small.

    Large caches only help with indexing many notes, which such a process leaves to a child.
    """
    if len(_terms) > CACHE_SIZE // 16 or terms_of.cache_info().currsize > CACHE_SIZE // 16:
        _terms.clear()
        terms_of.cache_clear()


STOP_WORDS = frozenset(words(Path(__file__).with_name("stop_words.txt").read_text("utf-8")))
