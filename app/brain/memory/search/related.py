"""Finds the notes that a message is about, and picks a random card from the archive."""

import json
import random
from sqlite3 import Connection, Row
from typing import NamedTuple

from brain.memory import usage
from brain.memory.decay import Tier
from brain.memory.graph import names_of
from brain.memory.index import terms
from brain.memory.index.database import Index
from brain.memory.index.parse import NoteKind
from brain.memory.index.rows import SHIFT
from brain.memory.search import ranking
from brain.memory.search.query import keywords
from brain.memory.search.ranking import Scores, Within
from brain.vault.markdown.quotations import without_quotations

POOL, MESSAGE_MAX_CHARS, MAX_WORDS = 16, 4000, 8
# A passage needs this share of the best score, unless the message names its note in full.
MIN_SCORE_SHARE = 0.4
SAMPLE = 300


class Passage(NamedTuple):
    path: str
    description: str
    heading: str
    text: str  # With nothing in it that is quoted from others.


class Related(NamedTuple):
    cards: list[Passage]
    entries: list[Passage]


class RandomPick(NamedTuple):
    archived: Row
    current: Row | None


def related(index: Index, message: str) -> Related:
    """Return the cards and daily entries that match a message, without refreshing the index.

    Text that is marked as outside is left out, and so is the message's own entry.
    """
    asked = keywords(message[:MESSAGE_MAX_CHARS])
    stems = {terms.terms_of(word)[0] for word in asked}
    stems |= {terms.in_latin(word[: terms.WORD_MAX_CHARS]) for word in asked}

    def find(db: Connection) -> Related:
        words = ranking.look_up(db, asked)
        notes, days = (Within("kind = ?", [kind]) for kind in (NoteKind.NOTE, NoteKind.DATED))
        cards = ranking.named_scores(db, words, notes, POOL)
        cards |= ranking.section_scores(db, words[:MAX_WORDS], notes, POOL, 0)
        entries = ranking.section_scores(db, words[:MAX_WORDS], days, POOL, 0)
        best: dict[str, Passage] = {}
        for passage in _passages(db, cards, stems, ""):
            best.setdefault(passage.path, passage)
        return Related(list(best.values()), _passages(db, entries, stems, message))

    return index.read(find, refresh=False)


def _passages(db: Connection, scores: Scores, stems: set[str], known: str) -> list[Passage]:
    """Return the sections that are worth showing, best first.

    Notes that the message names in full come before all others. A section whose text is part of
    `known` is left out.
    """
    rows = db.execute(
        "SELECT sections.id, path, title, aliases, description, heading, text FROM sections"
        f" JOIN notes ON notes.id = sections.id >> {SHIFT}"
        " WHERE sections.id IN (SELECT value FROM json_each(?)) AND NOT outside",
        [json.dumps(list(scores))],
    )
    # An ending may follow a name, as in Uzbek `Dilnozaga`.
    starts = stems | {stem[:end] for stem in stems for end in range(terms.PREFIX_CHARS, len(stem))}

    def is_said(word: str) -> bool:
        return terms.in_latin(word) in starts or terms.terms_of(word)[0] in stems

    found = []
    for row in rows:
        text = without_quotations(row["text"]).strip()
        names = [list(terms.words(name)) for name in names_of(row)]
        named = max(sum(map(is_said, name)) / (len(name) or 1) for name in names)
        # Five letters in common are enough for a search, but not to show a note unasked.
        said = not stems.isdisjoint(terms.indexed(f"{row['heading']} {text}").split())
        if (named or said) and not (known and text[:200] in known):
            passage = Passage(row["path"], row["description"], row["heading"], text)
            found.append((named == 1, scores[row["id"]] * (1 + named), passage))
    floor = MIN_SCORE_SHARE * max((score for _, score, _ in found), default=0)
    return [passage for full, score, passage in sorted(found)[::-1] if full or score >= floor]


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
