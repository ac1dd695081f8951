"""Mends a broken link that is a bare name, if exactly one note has that name, title or alias."""

import re
from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from brain.memory.graph import WRITTEN, Graph, names_of
from brain.memory.upkeep.note_names import is_linkable, loose_key
from brain.vault.markdown.links import Link, retarget
from brain.vault.names import is_note

# A folder or a file's extension says which file is meant. So does a date: a day not yet written.
_NOT_A_BARE_NAME = re.compile(r"[/\\]|\.\d*[a-z][a-z\d]{0,11}$|^[\d\W_]+$", re.IGNORECASE)


class Repair(NamedTuple):
    path: str
    target: str
    found: str


def repairs(graph: Graph, undone: Container[str]) -> list[Repair]:
    """Return the links to mend. `undone` has the `loose_key` of each name to leave alone."""
    broken = [link for link in graph.broken_links if not _NOT_A_BARE_NAME.search(link.target)]
    if not broken:
        return []
    claims = defaultdict(set)
    for path in filter(is_note, graph.files):
        for name in names_of(graph.files[path]):
            claims[loose_key(name)].add(path)
    found = []
    for path, target in broken:
        name = loose_key(target)
        if len(claims[name]) == 1 and name not in undone and graph.may_tidy(path):
            (fit,) = claims[name]
            is_live = graph.files[fit]["kind"] in WRITTEN and fit not in graph.excluded
            if fit != path and is_live and is_linkable(fit):
                found.append(Repair(path, target, fit))
    return found


def repaired(graph: Graph, path: str, fits: dict[str, str], note: str) -> str:
    """Point each broken target at its path in `fits`. The words that the reader sees stay."""

    def choose(link: Link) -> str | None:
        fit = fits.get(link.target)
        return fit and graph.resolver.spell(fit, path, link)

    return retarget(note, choose, keep_words=True)
