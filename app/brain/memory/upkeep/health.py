"""Scores how well a vault is linked and described, out of 100, and lists what costs points."""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from brain.memory import links
from brain.memory.conventions.card_types import MIN_NOTES
from brain.memory.conventions.survey import Survey
from brain.memory.graph import WRITTEN, BrokenLink
from brain.memory.index.columns import NoteFault, NoteKind
from brain.memory.index.database import Index
from brain.vault.errors import VaultError
from brain.vault.instructions import is_instructions
from brain.vault.layout import MAPS, MEMORY, SCHEMA
from brain.vault.names import name_of
from brain.vault.schema import REVIEW_TYPE, Schema

POINTS = {"links": 30, "reachable": 30, "connected": 15, "described": 10, "valid": 15}
# Ways into the vault, which need no link to them.
_ENTRY_POINT = re.compile(r"(.*/)?(_?index|home|readme)\.md", re.I)
_HARMLESS = (NoteFault.TEMPLATE, NoteFault.BOM, NoteFault.CRLF, NoteFault.CR)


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


class _Notes:
    """The owner's notes, but for excluded files, sorted by what health asks of them.

    SQLite groups those that look alike to the schema, so that only one of each is looked at.
    """

    def __init__(self, index: Index, schema: Schema) -> None:
        self.all: set[str] = set()
        self.described: set[str] = set()
        self.without_links: set[str] = set()
        self.invalid: dict[str, str] = {}
        others = _entry_points(index)
        settings = index.vault.settings
        for group in index.rows(
            "SELECT json_group_array(path) AS paths, type, outline, description != '' AS described,"
            " links = '' AS bare FROM notes WHERE +kind = ? GROUP BY 2, 3, 4, 5",
            NoteKind.NOTE,
            refresh=False,
        ):
            paths = json.loads(group["paths"])
            if settings.excluded:
                paths = [path for path in paths if not settings.is_excluded(path)]
            self.all.update(paths)
            self.described.update(paths if group["described"] else ())
            self.without_links.update(paths if group["bare"] else ())
            others.update(paths if group["type"] == REVIEW_TYPE else ())  # Found by their dates.
            if group["type"] and (problems := schema.problems(json.loads(group["outline"]))):
                self.invalid |= dict.fromkeys(paths, "; ".join(problems))
        self.cards = self.all - others  # Those that links should reach.


def _entry_points(index: Index) -> set[str]:
    def is_one(path: str) -> bool:
        is_ours = path.lower() == MEMORY.lower() or path.lower().startswith(f"{MAPS.lower()}/")
        return is_ours or bool(_ENTRY_POINT.fullmatch(path)) or is_instructions(path)

    likely = index.rows(
        "SELECT path FROM notes WHERE name IN ('index', '_index', 'home', 'readme', 'agents', ?)"
        " OR name GLOB 'claude*' UNION ALL SELECT path FROM notes WHERE path LIKE ?",
        *(name_of(MEMORY).lower(), f"{MAPS}/%"),
        refresh=False,
    )
    return {path for (path,) in likely if is_one(path)}


def orphans(index: Index) -> list[str]:
    """Return the cards that no link leads to, by the index as it is."""
    return sorted(_Notes(index, Schema()).cards - links.ends(index).targets)


def check(index: Index) -> Health:
    return index.read(lambda _: _check(index))


def _check(index: Index) -> Health:
    sql = "SELECT path, fault FROM notes WHERE fault IS NOT NULL ORDER BY +path"
    skipped = list(map(Problem._make, index.rows(sql)))
    try:
        schema = Schema.of(index.vault)
    except VaultError as error:
        schema = Schema()
        skipped.append(Problem(SCHEMA, str(error)))
    skipped.sort(key=lambda problem: problem.reason == NoteFault.TEMPLATE)  # Those are no news.
    notes, ends, survey = _Notes(index, schema), links.ends(index), Survey(index)
    invalid, cards = sorted(map(Problem._make, notes.invalid.items())), notes.cards
    is_excluded = index.vault.settings.is_excluded
    broken = [
        BrokenLink(link.path, link.target)
        for link in links.broken(index)
        # With no schema, a link in a property is only a label.
        if not is_excluded(link.path) and (schema.has_rules or not link.is_in_properties)
    ]
    not_in_bases = cards.difference(*map(survey.having, survey.bases.values()))
    unlinked = sorted(not_in_bases - ends.targets)
    alone = len(not_in_bases & notes.without_links.union(links.dead_ends(index)))
    undescribed = len(cards - notes.described)
    if not schema.has_rules:
        # What most of its notes go without is no convention of this vault's.
        unlinked = [] if 2 * len(unlinked) > len(cards) >= MIN_NOTES else unlinked
        alone, undescribed = (
            0 if 2 * count > len(cards) >= MIN_NOTES else count for count in (alone, undescribed)
        )
    unsound = notes.all.intersection(path for path, fault in skipped if fault not in _HARMLESS)
    # Each part loses the share of its points that this count is of that total.
    lacks = {
        "links": (len(broken), len(broken) + ends.pairs),
        "reachable": (len(unlinked), len(cards)),
        "connected": (alone, len(cards)),
        "described": (undescribed, len(cards)),
        "valid": (len(unsound.union(notes.invalid)), len(notes.all)),
    }
    points = {part: POINTS[part] * (1 - bad / (of or 1)) for part, (bad, of) in lacks.items()}
    rounded = {part: round(value, 1) for part, value in points.items()}
    score = round(sum(points.values()), 1)
    ((written,),) = index.rows("SELECT count(*) FROM notes WHERE kind IN (?, ?)", *WRITTEN)
    return Health(score, rounded, written, unlinked, broken, invalid, skipped)
