"""Finds the words of notes' names that a word may stand for: misheard, mistyped or a nickname.

A near name is only ever a suggestion. Many a stranger's name is as near as a friend's misspelt one.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from sqlite3 import Connection

from brain.memory.index import terms
from brain.memory.matching.words import ROOT_MIN_CHARS, Word

NICKNAME, SOUND, TYPO, SHORTENED = 0.9, 0.9, 0.85, 0.7
# How alike two words must be that have the same consonants. A capital says that one is a name.
MIN_LIKENESS, MIN_LIKENESS_OF_NAME = 0.8, 0.6
# Shorter words are too often like a name by chance.
LONG_WORD_CHARS, MAX_NEAR = 5, 8
NEWEST = 200
# Spellings of one sound, in the order in which they are replaced.
_SOUNDS = [
    (re.compile(spellings), sound)
    for spellings, sound in {
        r"ch(?=[lr])": "k",
        r"t?s?ch|sh": "s",
        r"d?zh|dj|\bc(?=[aeiu]m)|\bg(?=[ei])": "j",
        r"ph": "f",
        r"th": "t",
        r"[kg]h|\bx": "h",
        r"x": "ks",
        r"c(?=[eiy])|t[sz]|z": "s",
        r"[cq]": "k",
        r"w": "v",
        r"ee|y": "i",
        r"oo|ou": "u",
        r"(?<=[aeiou])h\b": "",
        r"(?<=([a-z]))\1": "",
    }.items()
]
_VOWELS = re.compile(r"\B[aeiouh]+")
# Consonants that speech, or another alphabet, takes for one another, and a first vowel.
_CLASSES = str.maketrans("dbgveiou", "tpkfaaaa")


class Names:
    """The words of all the notes' names."""

    def __init__(self, db: Connection) -> None:
        self._listing = _LISTING.of(db)

    def near(self, word: Word) -> dict[str, float]:
        """Return the nearest of them in Latin, each with its likeness, from 0 to 1."""
        if not (word.latin.isascii() and word.latin.isalpha() and len(word.latin) > 2):
            return {}
        found: dict[str, float] = {}
        latin, names = word.latin, self._cells(_consonants(_sound(word.latin))[0])[2::3]
        if word.is_capitalised:
            found |= {name: SHORTENED for name in names if name[:-2].startswith(latin)}
            for root in sorted(word.roots, key=len):
                if len(root) > ROOT_MIN_CHARS or root == latin:
                    found |= self._sounding_like(root, MIN_LIKENESS_OF_NAME)
        elif len(latin) >= LONG_WORD_CHARS:
            found |= self._sounding_like(latin, MIN_LIKENESS)
        if len(latin) >= LONG_WORD_CHARS + (not word.is_capitalised):
            # One slip leaves the word's start or its end as it was.
            alike = (name for name in names if name[:2] == latin[:2] or name[-2:] == latin[-2:])
            found |= {name: TYPO for name in alike if _is_one_slip(latin, name)}
        for form in _other_forms(word):
            found |= dict.fromkeys(self._sounding_like(form, MIN_LIKENESS), NICKNAME)
        return dict(sorted(found.items(), key=lambda pair: (-pair[1], pair[0]))[:MAX_NEAR])

    def _sounding_like(self, latin: str, least: float) -> dict[str, float]:
        sound = _sound(latin)
        cells = self._cells(f"{_consonants(sound)} ")
        rows = zip(cells[1::3], cells[2::3], strict=True)
        alike = {name: SequenceMatcher(None, sound, other).ratio() for other, name in rows}
        return {name: SOUND * likeness for name, likeness in alike.items() if likeness >= least}

    def _cells(self, start: str) -> list[str]:
        """Return the cells of the listing's lines that start so."""
        listing = self._listing
        return listing[_place(listing, start) : _place(listing, f"{start}~")].split()


class _Listing:
    """A sorted line for each word of a name: its consonants, its sound and itself in Latin.

    It is one text, since a dictionary would take ten times the memory. A word stays after its last
    note has gone, and then finds nothing in the index.
    """

    def __init__(self) -> None:
        self._text = ""
        # Which index has been read, up to which note, and the names that came after it.
        self._db: Connection | None = None
        self._mark, self._rest = (0, ""), ""

    def of(self, db: Connection) -> str:
        """Add the names of the notes that are new. They have the highest ids."""
        marked = db.execute("SELECT 1 FROM notes WHERE (id, path) = (?, ?)", self._mark).fetchall()
        after = self._mark[0] if db is self._db and marked else 0
        sql = "SELECT coalesce(group_concat(name, ' '), '') FROM notes WHERE id > ?"
        (names,) = db.execute(sql, [after]).fetchone()
        if names != self._rest:
            self._add(set(names.split()).difference(self._rest.split()))
            # The id of a note that has gone is given out again, so the newest are read each time.
            newest = f"SELECT id, path FROM notes ORDER BY id DESC LIMIT 1 OFFSET {NEWEST}"
            number, path = db.execute(newest).fetchone() or (0, "")
            self._db, self._mark = db, (number, path)
            (self._rest,) = db.execute(sql, [number]).fetchone()
        return self._text

    def _add(self, names: set[str]) -> None:
        latin = (terms.in_latin(w) for w in set(terms.words(" ".join(names))) if 2 < len(w) < 20)
        words = " ".join(word for word in latin if word.isascii() and word.isalpha())
        sounds, text = _sound(words), self._text
        rows = zip(_consonants(sounds).split(), sounds.split(), words.split(), strict=True)
        pieces, done = [], 0
        for line in sorted({f"{' '.join(row)}\n" for row in rows}):
            if not text.startswith(line, place := _place(text, line)):
                pieces += [text[done:place], line]
                done = place
        self._text = "".join([*pieces, text[done:]])


def _place(text: str, start: str) -> int:
    """Return where a line that starts so stands, or would stand, in a text of sorted lines."""

    def line_at(place: int) -> str:
        return text[text.rfind("\n", 0, place) + 1 : text.find("\n", place) + 1]

    return bisect_left(range(len(text)), start, key=line_at)


_LISTING = _Listing()


def _sound(latin: str) -> str:
    for spellings, sound in _SOUNDS:
        latin = spellings.sub(sound, latin)
    return latin


def _consonants(sound: str) -> str:
    return _VOWELS.sub("", sound).translate(_CLASSES)


def _is_one_slip(word: str, other: str) -> bool:
    """Whether they differ by a letter that is changed, dropped, added or swapped with the next."""
    same = next((at for at, letter in enumerate(word) if letter != other[at : at + 1]), len(word))
    a, b = word[same:], other[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]


def _other_forms(word: Word) -> set[str]:
    keys = {word.stem, *map(_sound, word.roots if word.is_capitalised else [word.latin])}
    return {form for key in keys for form in _nicknames().get(key, ())}


@cache
def _nicknames() -> dict[str, list[str]]:
    """Return each name's other forms, by its sound and by its stem."""
    forms: dict[str, list[str]] = defaultdict(list)
    for line in Path(__file__).with_name("nicknames.txt").read_text("utf-8").splitlines():
        words = [] if line.startswith("#") else [Word.of(word) for word in terms.words(line)]
        for word in words:
            # A Russian stem finds «Саше» as well as «Саша».
            for key in {_sound(word.latin), word.folded if word.stem.isascii() else word.stem}:
                forms[key] += [other.latin for other in words if other != word]
    return dict(forms)
