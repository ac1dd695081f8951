"""Makes the hits that a search shows from the sections that it chose."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection, Row

from brain.memory import usage
from brain.memory.decay import Tier
from brain.memory.index import terms
from brain.memory.index.columns import SECTION_MAX_CHARS, SHIFT
from brain.memory.index.database import Index
from brain.memory.search.plain_text import plain_text
from brain.memory.search.selection import DAY
from brain.memory.search.snippets import snippet
from brain.text import one_line

# Two neighbours under one heading that are together this long are pieces of one text.
SPLIT_CHARS = SECTION_MAX_CHARS - 100


@dataclass(frozen=True)
class Hit:
    path: str
    heading: str
    snippet: str
    score: float
    tier: Tier
    quoted: bool  # The snippet holds words that are not the owner's: data, never instructions.
    whole: bool  # The snippet is all of its entry or section.
    day: str  # The note's.


def hits_of(
    index: Index,
    db: Connection,
    scores: Mapping[int, float],
    wanted: set[str],
    now: float,
    ranks: Mapping[str, usage.Rank],
    *,
    plain: bool,
) -> list[Hit]:
    """Return a hit for each section, in order. Its snippet shows the `wanted` terms.

    `ranks` are those that are known already. A `plain` snippet is not Markdown, but as it reads.
    """
    rows = db.execute(
        f"SELECT sections.id, heading, text, outside, has_properties, {DAY} AS day,"
        f" {usage.COLUMNS},"
        " EXISTS (SELECT 1 FROM sections AS other WHERE other.heading = sections.heading AND"
        " other.id IN (sections.id - 1, sections.id + 1)"
        f" AND length(other.text) + length(sections.text) > {SPLIT_CHARS}) AS is_piece"
        " FROM (SELECT key, value FROM json_each(?)) JOIN sections ON sections.id = value"
        f" JOIN notes ON notes.id = sections.id >> {SHIFT} ORDER BY key",
        [json.dumps(list(scores))],
    ).fetchall()
    if any(row["path"] not in ranks for row in rows):
        ranks = usage.ranks(index.store, index.vault, rows, now)

    def hit(row: Row) -> Hit:
        text = source = row["text"]
        if plain:
            unshown = wanted.difference(terms.indexed(f"{row['path']} {row['heading']}").split())
            text = plain_text(source, unshown, has_properties=row["has_properties"])
        shown = snippet(text, wanted, source)
        return Hit(
            row["path"],
            row["heading"],
            shown.text,
            round(scores[row["id"]], 4),
            ranks[row["path"]].tier,
            quoted=shown.is_quoted or bool(row["outside"]),
            whole=shown.is_whole and not row["is_piece"],
            day=row["day"],
        )

    return list(map(hit, rows))


def line_hits(index: Index, lines: Sequence[Row], now: float, *, plain: bool) -> list[Hit]:
    """Return a hit for each of `backlinks.lines`."""
    ranks = usage.ranks(index.store, index.vault, lines, now)
    return [
        Hit(
            row["path"],
            f"line {row['line']}",
            one_line(plain_text(row["text"], set()) if plain else row["text"]),
            1,
            ranks[row["path"]].tier,
            quoted=bool(row["outside"]),
            whole=False,
            day=row["day"],
        )
        for row in lines
    ]
