"""Mends a broken link where exactly one note fits it by name, title or alias."""

import re
from collections import defaultdict
from typing import NamedTuple

from brain.memory.graph import WRITTEN, Graph, names_of
from brain.memory.index.parse import NoteKind
from brain.vault.markdown.links import Link, retarget
from brain.vault.names import fold
from brain.vault.resolver import name_of


class Repair(NamedTuple):
    path: str
    target: str
    found: str


def loosely(name: str) -> str:
    """A name without the differences that mean nothing: case, and what parts its words."""
    return re.sub(r"[\s_-]+", " ", fold(name).replace("ё", "е").replace("\u0307", "")).strip()


def repairs(graph: Graph) -> list[Repair]:
    if not graph.broken_links:
        return []
    fitting = defaultdict(set)
    for path, file in graph.files.items():
        if file["kind"] in (*WRITTEN, NoteKind.FILE):
            for name in names_of(file):
                fitting[loosely(name)].add(path)
    found = []
    for path, target in graph.broken_links:
        fits = fitting.get(loosely(target)) or fitting.get(loosely(name_of(target)), set())
        if len(fits) == 1 and not graph.files[path]["fault"]:
            (fit,) = fits
            if fit != path and is_linkable(fit):
                found.append(Repair(path, target, fit))
    return found


def repaired(graph: Graph, path: str, fits: dict[str, str], note: str) -> str:
    """`fits` gives the path for each broken target. The words that the reader sees stay."""

    def choose(link: Link) -> str | None:
        fit = fits.get(link.target)
        return fit and graph.resolver.spell(fit, path, link)

    return retarget(note, choose, keep_words=True)


def is_linkable(path: str) -> bool:
    """A file can be given a name that no link can hold."""
    return not re.search(r'[\[\]|#^"\\\n`]|%%', path)
