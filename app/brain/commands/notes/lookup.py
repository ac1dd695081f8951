"""Finds the files that a name, an alias, a path or a button may mean."""

import re
from sqlite3 import Row

from brain.home import Home
from brain.memory.graph import names_of
from brain.memory.index.columns import NoteKind
from brain.vault.journal import Journal
from brain.vault.names import fold, name_of
from brain.vault.reading.buttons import DIGEST, digest


def typed(home: Home, name: str) -> list[str]:
    """Return what a person means: by path, name, title or alias, or else by words of those."""
    bare = re.split(r"[#|]", name.removeprefix("!").removeprefix("[[").removesuffix("]]"))[0]
    return linked(home, name) or linked(home, bare.strip()) or _called(home, bare, in_part=True)


def linked(home: Home, target: str) -> list[str]:
    """Return the files that a path or a link's target leads to, or led to before we moved them."""
    if path := home.vault.visible(target):
        return [path]
    ending = fold(f"/{target.removesuffix('.md').lstrip('/')}")
    found = [
        p for p in namesakes(home, target) if fold(f"/{p}").removesuffix(".md").endswith(ending)
    ]
    if found:
        return found
    moved = Journal(home.store).whereabouts(target, since=0)
    return [path] if (path := home.vault.visible(moved)) else _called(home, target, in_part=False)


def namesakes(home: Home, target: str) -> list[str]:
    rows = home.index.rows(
        "SELECT path FROM notes WHERE name = ? AND kind != ? ORDER BY path",
        *(fold(name_of(target)), NoteKind.IGNORED),
    )
    return [path for (path,) in rows]


def target_of(home: Home, reference: str) -> str:
    """Return the path or target that a button names, or its bare name, or nothing."""
    if not reference.startswith(DIGEST):
        return reference
    half = len(reference) // 2 + 1
    name, whole = reference[1:half], reference[half:]
    names = [row[0] for row in home.index.rows("SELECT name FROM notes") if digest(row[0]) == name]
    paths = namesakes(home, names[0]) if names else []
    for path in [*paths, *Journal(home.store).moved_paths()]:
        parts = path.removesuffix(".md").split("/")
        for start in range(len(parts)):
            if digest(target := "/".join(parts[start:])) == whole:
                return target if start else path
    return f"?/{names[0]}" if names else ""


def linking_to(home: Home, path: str) -> list[Row]:
    """Return the first link of each note that links to `path`, newest note first."""
    return home.index.rows(
        "SELECT path, text, property, min(place) FROM links JOIN notes USING (path)"
        " WHERE target = ?1 AND path != ?1 AND +kind IN (?2, ?3) GROUP BY path"
        " ORDER BY coalesce(day, date(modified, 'unixepoch')) DESC, path",
        *(path, NoteKind.NOTE, NoteKind.DATED),
    )


def recent(home: Home, count: int) -> list[str]:
    each = "SELECT path, modified FROM notes WHERE kind = ?"  # In order, by its index.
    sql = f"{each} UNION ALL {each} ORDER BY modified DESC LIMIT ?"
    return [path for path, _ in home.index.rows(sql, NoteKind.NOTE, NoteKind.DATED, count)]


def _called(home: Home, name: str, *, in_part: bool) -> list[str]:
    """Return the notes with this title or alias, or with all its words in one. Newest first."""
    wanted = fold(name).strip()
    if not (words := wanted.split()):
        return []
    rows = home.index.rows(
        "SELECT path, title, aliases FROM notes WHERE +kind IN (?, ?, ?)"
        " AND (instr(name, ?) OR title != '' OR aliases != '') ORDER BY modified DESC",
        *(NoteKind.NOTE, NoteKind.DATED, NoteKind.MAP, max(words, key=len)),
    )

    def fits(called: str) -> bool:
        return all(word in called for word in words) if in_part else called == wanted

    return [row["path"] for row in rows if any(fits(fold(called)) for called in names_of(row))]
