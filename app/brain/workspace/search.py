"""Searches notes and workspace code together, for the agent, `/search` and `brain search`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from brain.memory.index.database import Index
from brain.memory.search.hits import Hit
from brain.memory.search.search import MAX_HITS, Results, search
from brain.workspace.folders import Workspace

if TYPE_CHECKING:
    from brain.memory.index.views import Entry

FEW_FILES = 30


@dataclass(frozen=True)
class CodeHit:
    """A line of a workspace file, with the fields of a note's hit."""

    path: str  # In full.
    heading: str  # "line 12"
    snippet: str
    score: float
    tier: str = "code"
    quoted: bool = False
    whole: bool = False
    day: str = ""


@dataclass(frozen=True)
class Found:
    """A page of hits. Code is only on the first, so an offset counts the vault's hits alone."""

    notes: Results = field(default_factory=Results)
    code: list[CodeHit] = field(default_factory=list)
    code_files: int = 0  # How many match.
    is_whole: bool = True  # False if some of the workspace could not be read.

    @property
    def hits(self) -> list[Hit | CodeHit]:
        return [*self.notes.hits, *self.code]


def find(
    index: Index,
    workspace: Workspace | None,
    query: str,
    limit: int,
    *,
    offset: int = 0,
    refresh: bool = True,
    reads_files: bool = True,
    filters: Mapping[str, str] | None = None,
    omit: Collection["Entry"] = (),
    plain: bool = False,
) -> Found:
    """Return the best notes, then code. Code takes up to half the places, and any left over.

    If only a few files wait to be read, it first `reads_files`, for a few seconds at most.
    """
    seek = partial(
        search, index, query, limit, offset=offset, filters=filters, omit=omit, plain=plain
    )
    notes = seek(refresh=refresh)
    if reads_files and 0 < notes.files.waiting <= FEW_FILES:
        from brain.memory.index.files.reader import Reader  # Slow to import.

        Reader(index).read_in_a_hurry()
        notes = seek(refresh=False)
    folders = workspace.folders if workspace else []
    # A filter, such as tag:x, asks for notes.
    if not folders or notes.is_filtered or offset:
        return Found(notes)
    from brain.workspace.code_search import CodeSearch  # Slow to import.

    code, limit = CodeSearch(folders, index.vault.root, query), min(limit, MAX_HITS)
    lines = code.best(max(limit // 2, limit - len(notes.hits)))
    kept = notes.hits[: limit - len(lines)]
    scale = kept[-1].score if kept else 1  # So that no code scores above a note.
    hits = [CodeHit(c.path, f"line {c.number}", c.text, round(c.score * scale, 4)) for c in lines]
    return Found(replace(notes, hits=kept), hits, code.files, code.is_whole)
