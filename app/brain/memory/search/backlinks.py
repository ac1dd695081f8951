"""Finds the lines that link to a note."""

import json
from sqlite3 import Connection, Row

from brain.errors import Translatable
from brain.memory import usage
from brain.memory.graph import WRITTEN, NoSuchNote, names_of
from brain.memory.index.columns import AMONG
from brain.memory.index.terms import folded
from brain.memory.search.selection import DAY, Within
from brain.vault.names import fold, name_of
from brain.vault.resolver import Resolver


def links_to(db: Connection, name: str) -> Within:
    """Return a condition on `links`: those to the file with this name, path, title or alias."""
    name = name.partition("|")[0]
    key = fold(name_of(name))
    named = Resolver(path for (path,) in db.execute("SELECT path FROM notes WHERE name = ?", [key]))
    if path := named.resolve(name, ""):
        return Within("target = ?", [path])
    unwritten = Within("target IS NULL AND name = ?", [key])
    if db.execute(f"SELECT 1 FROM links WHERE {unwritten.sql} LIMIT 1", [key]).fetchall():
        return unwritten
    wanted = folded(name_of(name))
    notes = db.execute("SELECT path, title, aliases FROM notes")
    paths = [note["path"] for note in notes if wanted in map(folded, names_of(note))]
    rows = db.execute("SELECT DISTINCT name FROM links WHERE target IS NULL")
    missing = [each for (each,) in rows if folded(each) == wanted]
    if not (paths or missing):
        raise NoSuchNote(Translatable("No note is called {name}.", name=name))
    return Within(
        f"(target {AMONG} OR target IS NULL AND name {AMONG})",
        [json.dumps(paths), json.dumps(missing)],
    )


def lines(db: Connection, links: Within, within: Within, *, newest: bool = True) -> list[Row]:
    """Return each line of another note that has one of these links, by the note's day."""
    within = within.also(f"+kind IN ({', '.join('?' * len(WRITTEN))})", *WRITTEN)
    return db.execute(
        f"SELECT line, text, outside, {DAY} AS day, {usage.COLUMNS} FROM"
        f" (SELECT path, line, text, outside FROM links WHERE {links.sql} AND target IS NOT path"
        f" GROUP BY path, line) JOIN notes USING (path) WHERE {within.sql}"
        f" ORDER BY {DAY} {'DESC' if newest else 'ASC'}, path, line",
        [*links.values, *within.values],
    ).fetchall()
