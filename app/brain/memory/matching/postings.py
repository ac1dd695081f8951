"""Looks up the words of a message in the index: where each stands, and how rare it is."""

import json
import math
from sqlite3 import Connection
from typing import NamedTuple

from brain.memory.index.columns import SHIFT
from brain.memory.index.terms import PREFIX_CHARS
from brain.memory.matching.near_names import Names
from brain.memory.matching.words import ROOT_MIN_CHARS, Word

# A word that stands in more places than this leads to none of them, and weighs next to nothing.
COMMON = 500
# A word with no capital that is in this many notes is an ordinary one, and no misspelt name.
ORDINARY = 3
_OWN_COLUMNS = "{name text}"


class Posting(NamedTuple):
    sections: set[int]  # Those whose text or heading may hold the word.
    rarity: float
    named: set[int]  # The notes whose name or alias may hold it.
    near: dict[str, float]  # The words of names that it may stand for, with their likeness.
    near_named: dict[int, float]  # The notes that have those.


class Postings(dict[Word, Posting]):
    def __init__(self, db: Connection) -> None:
        self._db, self._names = db, Names(db)

    def __missing__(self, word: Word) -> Posting:
        # A term holds only letters and digits, so it cannot leave its quotes.
        exact = f'"{word.stem}"'
        roots = [root for root in word.roots if len(root) > ROOT_MIN_CHARS or word.is_capitalised]
        loose = " OR ".join({exact, *(f'"{root[:PREFIX_CHARS]}"' for root in roots)})
        if len(word.latin) == PREFIX_CHARS - 1:
            loose += f' OR "{word.latin}"*'
        same = alike = self._find("section_terms", _OWN_COLUMNS, exact)
        if len(same) < COMMON and loose != exact:
            alike = self._find("section_terms", _OWN_COLUMNS, loose)
        # The message itself is in the index, so every word stands somewhere.
        notes = len({section >> SHIFT for section in (same if len(same) > 1 else alike)})
        sections = next((found for found in (alike, same) if len(found) < COMMON), set())
        named = self._find("note_terms", "name", loose)
        may_be_name = word.is_capitalised or (notes < ORDINARY and not named)
        near = self._names.near(word) if may_be_name else {}
        near_named = {
            note: likeness
            for name, likeness in reversed(near.items())
            for note in self._find("note_terms", "name", f'"{name[:PREFIX_CHARS]}"')
        }
        weight = rarity(notes if len(same) < COMMON else COMMON)
        return self.setdefault(word, Posting(sections, weight, named, near, near_named))

    def _find(self, table: str, columns: str, query: str) -> set[int]:
        sql = f"SELECT rowid FROM {table}(?) ORDER BY rowid DESC LIMIT {COMMON}"
        rows = self._db.execute(
            f"SELECT json_group_array(rowid) FROM ({sql})", [f"{columns}: ({query})"]
        )
        return set(json.loads(rows.fetchone()[0]))


def rarity(notes: int) -> float:
    """Return the weight of a word that so many notes hold: 1 for one, 0.44 for 10, 0.11 for 100."""
    return (1 - math.log(max(notes, 1), 2 * COMMON)) ** 2
