"""Holds the vault's files and the links between them, as they are at one moment."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from sqlite3 import Connection, Row
from typing import NamedTuple, Self

from brain.errors import BrainError
from brain.memory.index.columns import AMONG, NoteKind
from brain.memory.index.database import Index
from brain.vault.names import fold, name_of
from brain.vault.resolver import Resolver

# Whose links count. Those of a generated map would hide every orphan.
WRITTEN = (NoteKind.NOTE, NoteKind.DATED)


class NoSuchNote(BrainError):
    pass


class BrokenLink(NamedTuple):
    path: str
    target: str


class Graph:
    def __init__(self, files: Iterable[Row], is_excluded: Callable[[str], bool]) -> None:
        self._is_excluded = is_excluded
        self.files = {file["path"]: file for file in files}
        self.resolver = Resolver(p for p, f in self.files.items() if f["kind"] != NoteKind.IGNORED)

    @classmethod
    def of(cls, index: Index) -> Self:
        return cls(
            index.rows("SELECT * FROM notes ORDER BY path"), index.vault.settings.is_excluded
        )

    @classmethod
    def for_move(cls, index: Index, path: str, target: str) -> Self:
        """Load only the files whose links a move can change, and all that those could mean."""

        def read(db: Connection) -> list[Row]:
            own = db.execute("SELECT links FROM notes WHERE path = ?", [path]).fetchone()
            ends = [path, target, *lines(own["links"] if own else "")]
            names = [fold(name_of(end)) for end in ends]
            return db.execute(
                f"SELECT * FROM notes WHERE name {AMONG}"
                " OR (kind = 'file' AND path LIKE '%.canvas')"
                " OR path IN (SELECT path FROM links WHERE name IN (?, ?))",
                [json.dumps(names), *map(name_of, names[:2])],
            ).fetchall()

        return cls(index.read(read), index.vault.settings.is_excluded)

    @cached_property
    def notes(self) -> dict[str, Row]:
        """Return the owner's notes and cards: no daily notes, templates, maps or attachments."""
        return {path: file for path, file in self.files.items() if file["kind"] == NoteKind.NOTE}

    @cached_property
    def excluded(self) -> set[str]:
        """Return Obsidian's excluded files, which upkeep neither changes nor reports."""
        return set(filter(self._is_excluded, self.files))

    @cached_property
    def included_notes(self) -> dict[str, Row]:
        return {path: note for path, note in self.notes.items() if path not in self.excluded}

    def may_tidy(self, path: str) -> bool:
        """Return whether upkeep may rewrite this file unasked."""
        return not self.files[path]["fault"] and path not in self.excluded

    @property
    def links(self) -> dict[str, set[str]]:
        """Return the other files that each note or daily note leads to."""
        return self._resolved[0]

    @property
    def broken_links(self) -> list[BrokenLink]:
        return self._resolved[1]

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path, targets in self.links.items():
            for target in targets:
                found[target].append(path)
        return dict(found)

    def mentioning(self, paths: Iterable[str]) -> list[str]:
        """Return the files of any kind with a link that bears the name of one of these."""
        names = {fold(name_of(path)) for path in paths}
        return sorted({path for name in names for path in self._mentions.get(name, ())})

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path, file in self.files.items():
            for target in lines(fold(file["links"])):
                found[name_of(target)].append(path)
        return found

    @cached_property
    def _resolved(self) -> tuple[dict[str, set[str]], list[BrokenLink]]:
        links: dict[str, set[str]] = {}
        broken, resolve = [], self.resolver.resolve
        for path, file in self.files.items():
            if file["kind"] in WRITTEN:
                targets = links[path] = set()
                for target in lines(file["links"]):
                    if (found := resolve(target, path)) is None:
                        broken.append(BrokenLink(path, target))
                    elif found != path:
                        targets.add(found)
        return links, broken


def lines(column: str) -> list[str]:
    return column.split("\n") if column else []


def names_of(note: Row) -> list[str]:
    """Return all that a note is called: its name, title and aliases."""
    return list(filter(None, [name_of(note["path"]), note["title"], *lines(note["aliases"])]))


def properties_of(note: Row) -> dict[str, str | list[str]]:
    properties: dict[str, str | list[str]] = json.loads(note["properties"])
    return properties


def resolver_for(index: Index, targets: Iterable[str], *, refresh: bool = False) -> Resolver:
    """Return a resolver that knows only the files that these links may mean."""
    rows = index.rows(
        "SELECT path FROM notes WHERE name IN (SELECT value FROM json_each(?))",
        json.dumps([fold(name_of(target)) for target in targets]),
        refresh=refresh,
    )
    return Resolver(path for (path,) in rows)


def resolve(index: Index, targets: Iterable[str], *, refresh: bool = True) -> list[str]:
    """Return where a few links lead from the vault's root, without loading the whole graph."""
    targets = list(targets)
    resolver = resolver_for(index, targets, refresh=refresh)
    return list(dict.fromkeys(filter(None, (resolver.resolve(t, "") for t in targets))))
