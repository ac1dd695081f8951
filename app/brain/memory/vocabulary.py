"""Lists the names of the most used cards, so that speech recognition can spell them."""

import sqlite3

from brain.errors import BrainError
from brain.memory import usage
from brain.memory.index.database import Index
from brain.vault.names import name_of

MAX_CARDS = 300
# A longer name is a sentence, which nobody says word for word.
MAX_WORDS = 3


def common_names(index: Index) -> list[str]:
    """Return the names, the most used first and then the last changed. It waits for no indexing."""
    cards = "SELECT path FROM notes WHERE type != '' AND"
    used = usage.most_used(index.store, MAX_CARDS)
    try:
        sql = f"{cards} +kind = 'note' AND path IN ({', '.join('?' * len(used))})"
        still_there = index.rows(sql, *used, refresh=False)
        sql = f"{cards} kind = 'note' ORDER BY modified DESC LIMIT ?"
        newest = index.rows(sql, MAX_CARDS, refresh=False)
    except (BrainError, sqlite3.Error):
        return []
    paths = sorted((path for (path,) in still_there), key=used.index)
    names = (name_of(path) for path in [*paths, *(path for (path,) in newest)])
    return [n for n in dict.fromkeys(names) if n[0].isalpha() and len(n.split()) <= MAX_WORDS]
