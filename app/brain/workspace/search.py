"""One search over notes and workspace code, for the agent, `/search` and `brain search`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from brain.memory.index.database import Index
from brain.memory.search.query import Query
from brain.memory.search.search import MAX_HITS, Hit, search
from brain.workspace.folders import Workspace


@dataclass(frozen=True)
class CodeHit:
    """A line of a workspace file, with the fields of a note's hit."""

    path: str  # In full.
    heading: str  # "line 12"
    snippet: str
    score: float
    tier: str = "code"
    quoted: bool = False


class SearchResults(NamedTuple):
    hits: list[Hit | CodeHit]
    is_whole: bool = True  # False if some of the workspace could not be read.


def find(
    index: Index,
    workspace: Workspace | None,
    query: str,
    limit: int,
    *,
    refresh: bool = True,
    filters: Mapping[str, str] | None = None,
) -> SearchResults:
    """Return the best notes, then code. Code takes up to half the places, and any left over."""
    notes = search(index, query, limit, refresh=refresh, filters=filters)
    folders = workspace.folders if workspace else []
    today = index.clock.today()
    # A filter, such as tag:x, asks for notes.
    if not folders or Query.parse(query, today, **filters or {}).filters:
        return SearchResults([*notes])
    from brain.workspace.code_search import CodeSearch  # Slow to import.

    code, limit = CodeSearch(folders, index.vault.root, query), min(limit, MAX_HITS)
    lines = code.best(max(limit // 2, limit - len(notes)))
    notes = notes[: limit - len(lines)]
    scale = notes[-1].score if notes else 1  # So that no code scores above a note.
    hits = [CodeHit(c.path, f"line {c.number}", c.text, round(c.score * scale, 4)) for c in lines]
    return SearchResults([*notes, *hits], code.is_whole)
