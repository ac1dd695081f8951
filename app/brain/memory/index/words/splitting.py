"""Splits text into words and folds them, by Unicode's properties and with no language setting."""

import re
import string
import unicodedata
from collections.abc import Iterator

import regex

# Scripts that are written without spaces between words. Korean has spaces, but joins on particles.
_UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Line_Break=Complex_Context}]"
_UNSPACED_LETTER = rf"[{_UNSPACED}&&\p{{L}}]\p{{M}}*"
_LETTERS = rf"[\p{{L}}\p{{N}}--{_UNSPACED}][\p{{L}}\p{{N}}\p{{M}}--{_UNSPACED}]*"
# One letter and a sign make a name of their own: C++, C#, blood group A+.
_SIGNED = r"[A-Za-z](?:\+\+|[+#](?![^\W_]))"
_TOKEN = regex.compile(rf"(?:{_UNSPACED_LETTER})+|{_SIGNED}|{_LETTERS}(?:'{_LETTERS})*", regex.V1)
_ASCII_TOKEN = re.compile(rf"{_SIGNED}|[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*")
# A word such as e-mail or Wi-Fi is written with its hyphen as often as without. The hyphen stands
# first in the pattern, which lets the engine skip from one to the next.
_SHORT_START = "|".join(rf"(?<=(?<![\w'-])([^\W\d_]{{{count}}})-)" for count in (1, 2, 3))
_HYPHENATED = re.compile(rf"-(?:{_SHORT_START})([^\W\d_]{{2,}}+)(?![\w'-])")
_CONTRACTION = re.compile("'(?:s|d|m|ll|re|ve)$")
_CHARACTER = regex.compile(_UNSPACED_LETTER, regex.V1)
_PART = regex.compile(r"\d+|\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\d']+")
# Accents, vowel points and the like, which people leave out as often as not, and what is not seen.
# The vowel signs of Indian and South-East Asian scripts are letters in all but name, and stay.
# So do the voicing marks of Japanese.
_OPTIONAL = regex.compile(
    r"[[\p{M}&&[\p{Inherited}\p{Hebrew}\p{Arabic}\p{Syriac}\p{Cyrillic}\p{ccc=Nukta}]]"
    r"\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}--[\u3099\u309a]]",
    regex.V1,
)
_PUNCTUATION = bytes(set(string.punctuation.encode()) - set(b"'`+#"))
_BLANKING = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


class _Folding(dict[int, str]):
    """A table for `str.translate` that looks each character up in Unicode when it first comes."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = str(int(character)) if character.isdecimal() else _OPTIONAL.sub("", character)
        return self.setdefault(code, plain)


# Keyboards give these for one another, but Unicode does not call them equal.
_ALIKE = {"'": "’‘ʻʼʹ′`׳״", "i": "ı", "I": "İ", "е": "ё", "Е": "Ё", " ": "\u200b", "-": "‐‒–−"}
_ALIKE |= {"ا": "أإآٱ", "ي": "ىی", "ك": "ک", "ه": "ة", ".": "٫", ",": "٬"}
_FOLDING = _Folding({ord(each): plain for plain, alike in _ALIKE.items() for each in alike})


def normal(text: str) -> str:
    """Return the text with one form for each character, and no optional marks. Case is kept."""
    if text.isascii():
        return text.replace("`", "'")
    return unicodedata.normalize("NFKC", text.replace("´", "'")).translate(_FOLDING)


def pieces(text: str) -> list[str]:
    """Split text at spaces and plain punctuation. It is quick, and leaves `tokens` little to do."""
    return text.encode(errors="replace").translate(_BLANKING).decode().split()


def hyphenated(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield where each word that may also be written with no hyphen starts, and its two parts."""
    for match in _HYPHENATED.finditer(text):
        first = match[1] or match[2] or match[3]
        yield match.start() - len(first), first, match[4]


def tokens(text: str) -> list[str]:
    """Split `normal` text at whatever is no part of a word."""
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


def words(text: str) -> list[str]:
    """Return the text's words, case folded. Scripts with no spaces give pairs of characters."""
    return [word for token in tokens(normal(text)) for word in words_of(token)]


def words_of(token: str) -> list[str]:
    """Return a token's word, or the several that it may be read as."""
    word = token.casefold()
    if is_unspaced(word):
        characters = _CHARACTER.findall(word)
        return list(map(str.__add__, characters, characters[1:])) or [word]
    if word[-1] in "+#":
        return [word.replace("+", "plus").replace("#", "sharp")]
    if "'" not in word or word.endswith("n't"):
        return [word.replace("'", "")]
    # The mark is part of a letter in o'zbek, starts an ending in Ankara'da, and ends an article in
    # l'hôpital. So the word is both the whole and its longest side.
    sides = _CONTRACTION.sub("", word).split("'")
    return list(dict.fromkeys(["".join(sides), max(sides, key=len)]))


def parts_of(token: str) -> list[str]:
    """Return what else a token is found by: the parts of getUserProfile, INV2027 or dell'oro."""
    if is_unspaced(token):  # The pairs find every character but the last by its start.
        return _CHARACTER.findall(token)[1:][-1:]
    if token[-1] in "+#" or token.lower().endswith("n't"):
        return []
    parts = [part.casefold() for part in _PART.findall(token)]
    if "'" in token:
        return [part for part in parts if len(part) > 2 and part not in words_of(token)]
    # A hash or a key falls into crumbs, which mean nothing.
    return parts if 1 < len(parts) <= len(token) // 3 + 1 else []


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _CHARACTER.match(word) is not None


def is_right_to_left(word: str) -> bool:
    """Return whether it is in a script such as Arabic or Hebrew, which joins "the" to its word."""
    return unicodedata.bidirectional(word[0]) in ("R", "AL")


def without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _OPTIONAL.sub("", unicodedata.normalize("NFD", word)))
