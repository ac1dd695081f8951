"""Picks a random card from the archive."""

import json
import random
from sqlite3 import Row
from typing import NamedTuple

from brain.memory import usage
from brain.memory.decay import Tier
from brain.memory.index.database import Index

SAMPLE = 300


class RandomPick(NamedTuple):
    archived: Row
    current: Row | None


def random_archived(
    index: Index, now: float, rng: random.Random | None = None
) -> RandomPick | None:
    """Pick a random archived note, and an active one to show beside it. Neither counts as used."""
    rng = rng or random.Random()
    ids = [i for (i,) in index.rows("SELECT id FROM notes WHERE kind = 'note'", refresh=False)]
    notes = index.rows(
        "SELECT * FROM notes WHERE id IN (SELECT value FROM json_each(?))"
        " AND (description != '' OR type != '' OR links != '' OR title != '')",
        json.dumps(rng.sample(ids, min(len(ids), SAMPLE))),
        refresh=False,
    )
    ranks = usage.ranks(index.store, index.vault, notes, now)
    archived, current = (
        [note for note in notes if ranks[note["path"]].tier is tier]
        for tier in (Tier.ARCHIVE, Tier.ACTIVE)
    )
    if not archived:
        return None
    return RandomPick(rng.choice(archived), rng.choice(current) if current else None)
