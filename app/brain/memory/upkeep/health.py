"""Scores how well a vault is linked and described, out of 100, and lists what costs points."""

import re
from dataclasses import dataclass
from sqlite3 import Row
from typing import NamedTuple

from brain.memory.conventions.card_types import MIN_NOTES
from brain.memory.conventions.survey import Survey
from brain.memory.graph import BrokenLink, Graph, properties_of
from brain.memory.index.columns import NoteFault
from brain.memory.index.database import Index
from brain.vault.errors import VaultError
from brain.vault.instructions import is_instructions
from brain.vault.layout import MAPS, MEMORY, SCHEMA
from brain.vault.schema import REVIEW_TYPE, Schema

POINTS = {"links": 30, "reachable": 30, "connected": 15, "described": 10, "valid": 15}
# Ways into the vault, which need no link to them.
_ENTRY_POINT = re.compile(r"(.*/)?(_?index|home|readme)\.md", re.I)
_HARMLESS = (None, NoteFault.TEMPLATE, NoteFault.BOM, NoteFault.CRLF)


class Problem(NamedTuple):
    path: str
    reason: str


@dataclass(frozen=True)
class Health:
    score: float
    points: dict[str, float]
    notes: int
    orphans: list[str]
    broken_links: list[BrokenLink]
    invalid: list[Problem]  # Cards that break the schema.
    skipped: list[Problem]  # Files that upkeep leaves as they are.


def _is_entry_point(path: str) -> bool:
    is_ours = path.lower() == MEMORY.lower() or path.lower().startswith(f"{MAPS.lower()}/")
    return is_ours or bool(_ENTRY_POINT.fullmatch(path)) or is_instructions(path)


def _cards(graph: Graph) -> dict[str, Row]:
    """Return the notes that links should reach. A weekly review is found by its date."""
    notes = graph.included_notes.items()
    return {p: note for p, note in notes if not _is_entry_point(p) and note["type"] != REVIEW_TYPE}


def orphans(graph: Graph) -> list[str]:
    linked = set().union(*graph.links.values())
    return [path for path in _cards(graph) if path not in linked]


def broken_links(index: Index, graph: Graph) -> list[BrokenLink]:
    """Return the links that lead nowhere. With no schema, one in a property is only a label."""
    found = [link for link in graph.broken_links if link.path not in graph.excluded]
    if Schema.readable(index.vault).has_rules:
        return found
    sql = "SELECT path, written FROM links WHERE target IS NULL GROUP BY 1, 2"
    labels = set(map(tuple, index.rows(f"{sql} HAVING count(property) = count(*)", refresh=False)))
    return [link for link in found if link not in labels]


def check(index: Index, graph: Graph | None = None) -> Health:
    graph = graph or Graph.of(index)
    skipped = [Problem(path, file["fault"]) for path, file in graph.files.items() if file["fault"]]
    notes = graph.included_notes
    try:
        schema = Schema.of(index.vault)
    except VaultError as error:
        schema = Schema()
        skipped.append(Problem(SCHEMA, str(error)))
    skipped.sort(key=lambda problem: problem.reason == NoteFault.TEMPLATE)  # Those are no news.
    invalid = [
        Problem(path, "; ".join(problems))
        for path, note in notes.items()
        if note["type"] and (problems := schema.problems(properties_of(note)))
    ]
    survey, broken = Survey(index), broken_links(index, graph)
    in_bases = set[str]().union(*map(survey.having, survey.bases.values()))
    unlinked = [path for path in orphans(graph) if path not in in_bases]
    cards = _cards(graph).values()
    alone = sum(not graph.links[card["path"]] and card["path"] not in in_bases for card in cards)
    undescribed = sum(not card["description"] for card in cards)
    if not schema.has_rules:
        # What most of its notes go without is no convention of this vault's.
        unlinked = [] if 2 * len(unlinked) > len(cards) >= MIN_NOTES else unlinked
        alone, undescribed = (
            0 if 2 * count > len(cards) >= MIN_NOTES else count for count in (alone, undescribed)
        )
    unsound = {path for path, note in notes.items() if note["fault"] not in _HARMLESS}
    # Each part loses the share of its points that this count is of that total.
    lacks = {
        "links": (len(broken), len(broken) + sum(map(len, graph.links.values()))),
        "reachable": (len(unlinked), len(cards)),
        "connected": (alone, len(cards)),
        "described": (undescribed, len(cards)),
        "valid": (len(unsound.union(path for path, _ in invalid)), len(notes)),
    }
    points = {part: POINTS[part] * (1 - bad / (of or 1)) for part, (bad, of) in lacks.items()}
    rounded = {part: round(value, 1) for part, value in points.items()}
    score = round(sum(points.values()), 1)
    return Health(score, rounded, len(graph.links), unlinked, broken, invalid, skipped)
