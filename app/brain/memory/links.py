"""Answers questions about links from the index's `links` table, without loading the graph.

Only links from notes and daily notes count, and none from a note to itself. But for `find`, the
index is not refreshed.
"""

import json
from collections.abc import Iterable
from typing import NamedTuple

from brain.errors import Translatable
from brain.memory.graph import WRITTEN, NoSuchNote, names_of, resolve
from brain.memory.index.columns import AMONG, NoteKind
from brain.memory.index.database import Index
from brain.vault.names import fold

# It names the few sources that do not count, since to look up each link's source is slow.
_UNWRITTEN = (NoteKind.ATTACHMENT, NoteKind.TEMPLATE, NoteKind.MAP)
_FROM_WRITTEN = (
    "+links.path NOT IN"
    f" (SELECT path FROM notes WHERE kind IN ({', '.join(repr(str(k)) for k in _UNWRITTEN)}))"
)
_COUNTED = f"links.target != links.path AND {_FROM_WRITTEN}"
_BACKLINKS = (
    f"(SELECT count(DISTINCT links.path) FROM links WHERE target = notes.path AND {_COUNTED})"
)


class Broken(NamedTuple):
    path: str
    target: str
    is_in_properties: bool  # And nowhere in the note's text.


class Ends(NamedTuple):
    targets: set[str]
    pairs: int


def find(index: Index, name: str) -> str:
    """Find the note that a person means: by link or path, else by title or alias, or a part."""
    name = name.strip().removeprefix("[[").removesuffix("]]")
    if found := resolve(index, [name]):
        return found[0]
    wanted = fold(name)
    notes = index.rows(
        "SELECT path, title, aliases FROM notes"
        " WHERE +kind = ? AND (instr(name, ?) OR title != '' OR aliases != '')",
        *(NoteKind.NOTE, wanted),
        refresh=False,
    )
    called = [(fold(each), note["path"]) for note in notes for each in names_of(note)]
    fits = {p for n, p in called if n == wanted} or {p for n, p in called if wanted in n}
    if not (name and fits):
        raise NoSuchNote(Translatable("No note is called {name}.", name=name))
    return _most_linked_first(index, fits)[0]


def outgoing(index: Index, path: str) -> list[str]:
    sql = f"SELECT DISTINCT target FROM links WHERE path = ? AND {_COUNTED} ORDER BY +target"
    return [target for (target,) in index.rows(sql, path, refresh=False)]


def incoming(index: Index, path: str) -> list[str]:
    sql = f"SELECT DISTINCT path FROM links WHERE target = ? AND {_COUNTED} ORDER BY path"
    return [source for (source,) in index.rows(sql, path, refresh=False)]


def neighbours(index: Index, path: str) -> list[str]:
    """Return the notes linked with this one: daily notes last, and the most linked to first."""
    return _most_linked_first(index, {*outgoing(index, path), *incoming(index, path)})


def broken(index: Index) -> list[Broken]:
    """Return the links that lead nowhere, each once for its note."""
    rows = index.rows(
        "SELECT path, written, count(property) = count(*) FROM links"
        f" WHERE target IS NULL AND {_FROM_WRITTEN} GROUP BY 1, 2 ORDER BY path, min(place)",
        refresh=False,
    )
    return list(map(Broken._make, rows))


def ends(index: Index) -> Ends:
    """Return the files that links lead to, and how many pairs of files are linked."""
    ((targets, pairs),) = index.rows(
        "SELECT json_group_array(target), total(sources) FROM (SELECT target,"
        f" count(DISTINCT path) AS sources FROM links WHERE {_COUNTED} GROUP BY target)",
        refresh=False,
    )
    return Ends(set(json.loads(targets)), int(pairs))


def dead_ends(index: Index) -> list[str]:
    """Return the files that have links, none of which leads to another file."""
    rows = index.rows(
        "SELECT DISTINCT path FROM links AS dead INDEXED BY links_by_target"
        " WHERE coalesce(target, path) = path"
        " AND NOT EXISTS (SELECT 1 FROM links WHERE path = dead.path AND +target != path)",
        refresh=False,
    )
    return [path for (path,) in rows]


def _most_linked_first(index: Index, paths: Iterable[str]) -> list[str]:
    """Sort notes, with daily notes last. Any other file is left out."""
    rows = index.rows(
        f"SELECT path FROM notes WHERE path {AMONG} AND +kind IN (?, ?)"
        f" ORDER BY kind != ?, {_BACKLINKS} DESC, path",
        *(json.dumps(sorted(paths)), *WRITTEN, NoteKind.NOTE),
        refresh=False,
    )
    return [path for (path,) in rows]
