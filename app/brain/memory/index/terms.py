"""Turns words into the terms that the index holds, with no language setting.

A word gives two terms. One is its stem, Russian or English by its script. The other is its first
five letters in plain Latin, which copes with Turkish and Uzbek endings and matches a word across
the two scripts.
"""

import re
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

import Stemmer

# Deleting a row takes the very terms that were put in, so a new stemmer needs a new index.
VERSION = f"{Stemmer.version()} {unicodedata.unidata_version}"
PREFIX_CHARS, WORD_MAX_CHARS = 5, 40
CACHE_SIZE = 2**17
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+(?:'[^\W_{_UNSPACED}]+)*)")
_PLAIN_WORD = re.compile("[a-z0-9]+")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_MARKS = re.compile("[\u0300-\u036f]")
_FOLD = str.maketrans("ıё’‘ʻʼ`", "iе'''''", "\u00ad")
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


def words(text: str) -> Iterable[str]:
    """Return the text's words, case folded. Scripts with no spaces give pairs of characters."""
    if text.isascii() and "'" not in text and "`" not in text:
        return _PLAIN_WORD.findall(text.lower())
    return _words(_MARKS.sub("", unicodedata.normalize("NFKC", text).casefold()).translate(_FOLD))


def _words(text: str) -> Iterator[str]:
    for unspaced, word in _WORD.findall(text):
        if unspaced:
            yield from (unspaced[i : i + 2] for i in range(max(len(unspaced) - 1, 1)))
        elif "'" in word:
            # The mark is part of a letter in o'zbek, but starts an ending in Ankara'da.
            head = word.partition("'")[0]
            yield word.removesuffix("'s").replace("'", "")
            if len(head) > 2 and word != f"{head}'s" and not word.endswith("n't"):
                yield head
        else:
            yield word


@lru_cache(maxsize=CACHE_SIZE // 2)
def terms_of(word: str) -> tuple[str, ...]:
    word = _PLAIN_FORMS.get(word, word[:WORD_MAX_CHARS])
    latin = in_latin(word)
    stem = _stem("russian", word) if _CYRILLIC.match(word) else _stem("english", latin)
    # A number is kept whole: 100001 has nothing to do with 100002.
    return (stem, latin[:PREFIX_CHARS] if word.isalpha() else latin)


def in_latin(word: str) -> str:
    if word.isascii():
        return word
    if _CYRILLIC.match(word):
        return word.translate(_LATIN) or word
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFD", word)))


def _stem(language: str, word: str) -> str:
    with _stemming:
        stem: str = _stemmers[language].stemWord(word)
    return stem or word


class _Pieces(dict[str, str]):
    """A cache that, unlike `lru_cache`, leaves out long keys, such as web addresses."""

    def __missing__(self, piece: str) -> str:
        terms = " ".join(chain.from_iterable(map(terms_of, words(piece))))
        if len(self) >= CACHE_SIZE:
            self.clear()
        if len(piece) < WORD_MAX_CHARS:
            self[piece] = terms
        return terms


_pieces = _Pieces()
# Returns the terms of a run of text that has no space in it.
of_piece = _pieces.__getitem__


def keep_caches_small() -> None:
    """Empty the caches once they have grown, to keep a long-lived process small.

    Large caches only help with indexing many notes, which such a process leaves to a child.
    """
    if len(_pieces) > CACHE_SIZE // 16 or terms_of.cache_info().currsize > CACHE_SIZE // 16:
        _pieces.clear()
        terms_of.cache_clear()


def indexed(text: str) -> str:
    """Return a text's terms, joined by spaces."""
    return " ".join(map(of_piece, text.split()))


STOP_WORDS = frozenset(words(Path(__file__).with_name("stop_words.txt").read_text("utf-8")))
