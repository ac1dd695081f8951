"""Scores how well a vault is linked and described, out of 100, and lists what costs points."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from brain.memory.graph import BrokenLink, Graph, properties_of
from brain.memory.index.database import Index
from brain.memory.index.parse import NoteFault
from brain.vault.errors import VaultError
from brain.vault.instructions import is_instructions
from brain.vault.layout import MAPS, MEMORY, SCHEMA
from brain.vault.schema import Schema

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


def orphans(graph: Graph) -> list[str]:
    linked = set().union(*graph.links.values())
    return [
        path for path in graph.included_notes if path not in linked and not _is_entry_point(path)
    ]


def check(index: Index, graph: Graph | None = None) -> Health:
    graph = graph or Graph.of(index)
    skipped = [Problem(path, file["fault"]) for path, file in graph.files.items() if file["fault"]]
    notes = graph.included_notes
    try:
        schema = Schema.of(index.vault)
    except VaultError as error:
        schema = Schema()
        skipped.append(Problem(SCHEMA, str(error)))
    invalid = [
        Problem(path, "; ".join(problems))
        for path, note in notes.items()
        if note["type"] and (problems := schema.problems(properties_of(note)))
    ]
    unlinked = orphans(graph)
    broken = [link for link in graph.broken_links if link.path not in graph.excluded]
    cards = [note for path, note in notes.items() if not _is_entry_point(path)]
    unsound = {path for path, note in notes.items() if note["fault"] not in _HARMLESS}
    # Each part loses the share of its points that this count is of that total.
    lacks = {
        "links": (len(broken), len(broken) + sum(map(len, graph.links.values()))),
        "reachable": (len(unlinked), len(cards)),
        "connected": (sum(not graph.links[card["path"]] for card in cards), len(cards)),
        "described": (sum(not card["description"] for card in cards), len(cards)),
        "valid": (len(unsound.union(path for path, _ in invalid)), len(notes)),
    }
    points = {part: POINTS[part] * (1 - bad / (of or 1)) for part, (bad, of) in lacks.items()}
    rounded = {part: round(value, 1) for part, value in points.items()}
    score = round(sum(points.values()), 1)
    return Health(score, rounded, len(graph.links), unlinked, broken, invalid, skipped)
