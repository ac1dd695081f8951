"""Picks one old note that is worth another look."""

import json
from collections import Counter
from datetime import date
from typing import NamedTuple

from brain.memory import usage
from brain.memory.decay import Tier
from brain.memory.index import views
from brain.memory.index.columns import AMONG, SHIFT, NoteKind
from brain.memory.index.database import Index
from brain.text import without_emphasis
from brain.vault.instructions import is_instructions
from brain.vault.layout import MAPS, is_standing
from brain.vault.markdown import frontmatter, parse

# A note with no description needs this much text to be worth a look.
MIN_CHARS = 200
_CANDIDATES = f"""
SELECT {usage.COLUMNS} FROM notes WHERE kind = '{NoteKind.NOTE}' AND (description != '' OR (
    SELECT sum(length(text)) FROM sections
    WHERE sections.id BETWEEN notes.id << {SHIFT} AND (notes.id + 1 << {SHIFT}) - 1
) > {MIN_CHARS})
"""
_OF_THE_WEEK = f"""
SELECT DISTINCT target FROM links JOIN notes USING (path)
WHERE kind = '{NoteKind.DATED}' AND day BETWEEN ? AND ? AND target IS NOT NULL
"""
_NEIGHBOURS = f"""
SELECT target, path FROM links WHERE path {AMONG} AND target IS NOT NULL
UNION SELECT path, target FROM links WHERE target {AMONG}
"""
_BACKLINKS = "SELECT target, count(*) FROM links WHERE property IS NULL GROUP BY +target"


class OldNote(NamedTuple):
    path: str
    about: str  # Its description, or its first line.
    linked_with: str | None  # A note that came up this week.


def old_note(index: Index, first: date, last: date, besides: set[str]) -> OldNote | None:
    """Return a note that has gone cold.

    One that is linked with what came up in these days goes first, and then the most linked to.
    """
    days = index.rows(_OF_THE_WEEK, str(first), str(last), refresh=False)
    current = [path for (path,) in days]
    ranks = usage.ranks(
        index.store, index.vault, index.rows(_CANDIDATES, refresh=False), index.clock.now()
    )
    cold = {path for path, rank in ranks.items() if rank.tier in (Tier.COLD, Tier.ARCHIVE)}
    cold = {path for path in cold - besides - {*current} if not _is_structure(path)}
    if not cold:
        return None
    pairs = index.rows(_NEIGHBOURS, *[json.dumps(current)] * 2, refresh=False)
    # The fewer neighbours a note has, the more a link with it means.
    sizes = Counter(near for _, near in pairs)
    linked = {path: near for path, near in sorted(pairs, key=lambda pair: -sizes[pair[1]])}  # noqa: C416
    backlinks = Counter(dict(map(tuple, index.rows(_BACKLINKS, refresh=False))))

    def worth(path: str) -> tuple[float, int, float, str]:
        nearness = 1 / sizes[linked[path]] if path in linked else 0
        return nearness, backlinks[path], -ranks[path].relevance, path

    for path in sorted(cold, key=worth, reverse=True):
        (note,) = views.notes(index, "path = ?", path, refresh=False)
        # One with no prose is only a list of other notes.
        if about := note.description or _opening(index.vault.peek(path)):
            return OldNote(path, about, linked.get(path))
    return None


def _is_structure(path: str) -> bool:
    return is_standing(path) or is_instructions(path) or path.startswith(f"{MAPS}/")


def _opening(note: str) -> str:
    """Return the first line that is prose."""
    lines = parse.prose(frontmatter.split(note)[1]).replace(parse.BLANK, "").splitlines()
    return next((without_emphasis(line) for line in lines if line[:1].isalpha()), "")
