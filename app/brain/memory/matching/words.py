"""Splits a message into sentences of words, and tells whether a text holds one in any form."""

import re
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from brain.memory.index import terms
from brain.memory.index.words import splitting

MESSAGE_MAX_CHARS, MAX_WORDS, SENTENCE_MAX_WORDS = 12_000, 400, 30
ROOT_MIN_CHARS = 3
# How sure it is that two words are one, when they differ by their endings.
SAME_ROOT = 0.8
_SENTENCE_END = re.compile(r"(?<=\w\w)[.!?;…]+\s|[\n。！？]")
_FILLER = Path(__file__).with_name("filler.txt").read_text("utf-8")
_EMPTY_WORDS = terms.STOP_WORDS.union(terms.words(_FILLER))
_ALSO_NAMES = ("will", "can", "kim", "sen", "good", "yana")
# In plain Latin. Mostly Turkish and Uzbek, which the index has no stemmer for.
_ENDINGS = re.compile(
    r"(l[ae]r|m[ae]k|moq|ish|[dt][iu][mk]?|gan|m[iu]s|[iu]?yor|y?[ae]c[ae]k)?"
    r"([iu]?m([iu]z)?|[iu]?n([iu]z)?|i?ng(iz)?|s?[iu])?"
    r"([ny]?[aeiu]|[gkq]a|n?[dt][ae](n|[gk]i)?|n?[iu]ng?|y?l[ae]|[oe][mjy]|s)?"
)


class Word(NamedTuple):
    written: str
    folded: str
    stem: str
    latin: str
    roots: frozenset[str]  # What it may be without its endings, in Latin.

    @classmethod
    def of(cls, folded: str, written: str = "") -> "Word":
        folded = folded[: terms.WORD_MAX_CHARS]
        stem, latin = terms.terms_of(folded)[0], terms.in_latin(folded)
        ends = range(ROOT_MIN_CHARS, len(latin)) if latin.isalpha() else ()
        roots = {latin, *(latin[:end] for end in ends if _ENDINGS.fullmatch(latin, end))}
        return cls(written or folded, folded, stem, latin, frozenset(roots))

    @property
    def is_capitalised(self) -> bool:
        return self.written[0].isupper()

    def likeness(self, other: "Word") -> float:
        if self.stem == other.stem or self.latin == other.latin:
            return 1
        shared = max(self.roots & other.roots, key=len, default="")
        # Three letters are enough for "Aliga" and Ali, but not for "care" and "car".
        is_name = shared == other.latin and self.is_capitalised and len(self.latin) > 4
        return SAME_ROOT if len(shared) > ROOT_MIN_CHARS or is_name else 0


class Text:
    """The words of a text, to be asked about one by one."""

    def __init__(self, text: str) -> None:
        pairs = terms.indexed(text).split()
        self._text, self._stems = text, set(pairs[::2])
        self._starts = {start[: ROOT_MIN_CHARS + 1] for start in pairs[1::2]}

    def holds(self, word: Word) -> float:
        """Return how surely it holds the word, from 0 to 1."""
        if word.stem in self._stems:
            return 1
        starts = word.latin[: ROOT_MIN_CHARS + 1], word.latin[:ROOT_MIN_CHARS]
        if self._starts.isdisjoint(starts):
            return 0
        pieces = (piece for piece in self._text.split() if starts[1] in terms.of_piece(piece))
        return max(map(word.likeness, map(Word.of, terms.words(" ".join(pieces)))), default=0)


def words_in(text: str) -> list[Word]:
    """Return a text's words, each once, without those that say nothing of its subject."""
    written = {
        word: token
        for token in splitting.tokens(splitting.normal(text))
        for word in splitting.words_of(token)
        if (word not in _EMPTY_WORDS or (word in _ALSO_NAMES and token[0].isupper()))
        and (len(word) > 1 or splitting.is_unspaced(word))
    }
    return [Word.of(*pair) for pair in written.items()]


def sentences(message: str) -> list[list[Word]]:
    """Return each sentence's words. Speech with no full stops is cut into lengths."""
    found = map(words_in, _SENTENCE_END.split(message[:MESSAGE_MAX_CHARS]))
    size = SENTENCE_MAX_WORDS
    cut = [words[at : at + size] for words in found for at in range(0, len(words), size)]
    totals = accumulate(map(len, cut))
    return [words for words, total in zip(cut, totals, strict=True) if total <= MAX_WORDS]
