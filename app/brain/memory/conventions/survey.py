"""Looks up which of a vault's notes have a mark, and which marks stand for a kind of card."""

import json
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from sqlite3 import Row

from brain.memory.conventions.kinds import (
    ARCHIVES,
    CATEGORY_KEYS,
    KEYS,
    CardKind,
    bare,
    kind_of,
    plain,
)
from brain.memory.index.columns import AMONG, NoteKind
from brain.memory.index.database import Index
from brain.vault.names import fold, name_of
from brain.vault.obsidian.bases import Mark, Place, marks_in
from brain.vault.schema import Schema

MAX_BASES = 200
_MAIN_NOTES = ("index", "readme", "overview")


class Survey:
    """Finds notes by their marks. It caches its answers, and does not refresh the index."""

    def __init__(self, index: Index) -> None:
        self._index, self._settings = index, index.vault.settings
        self._by_key: dict[str, dict[str, set[str]]] = {}

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """Return the notes in each folder: no daily notes, templates or excluded files."""
        sql = "SELECT folder, json_group_array(path) FROM notes WHERE +kind = ? GROUP BY folder"
        found = {folder: json.loads(paths) for folder, paths in self._rows(sql, NoteKind.NOTE)}
        if self._settings.excluded:
            is_excluded = self._settings.is_excluded
            found = {
                name: [p for p in paths if not is_excluded(p)] for name, paths in found.items()
            }
        return {folder: paths for folder, paths in found.items() if paths}

    @cached_property
    def notes(self) -> set[str]:
        return {path for paths in self.folders.values() for path in paths}

    @cached_property
    def templates(self) -> list[str]:
        sql = "SELECT path FROM notes WHERE kind = ? ORDER BY path"
        return [path for (path,) in self._rows(sql, NoteKind.TEMPLATE)]

    @cached_property
    def bases(self) -> dict[str, list[Mark]]:
        """Return what each Base selects by, if that can be told."""
        vault = self._index.vault
        sql = f"SELECT path FROM notes WHERE kind = ? AND path LIKE '%.base' LIMIT {MAX_BASES}"
        paths = sorted(path for (path,) in self._rows(sql, NoteKind.FILE))
        return {path: marks for path in paths if (marks := marks_in(vault.peek(path)))}

    def having(self, marks: Iterable[Mark]) -> set[str]:
        """Return the notes that have all of these marks."""
        return self.notes.intersection(*map(self._with, marks))

    def cards_having(self, marks: Sequence[Mark], kind: CardKind) -> set[str]:
        """Return the cards of a kind that these marks show. A note's type beats its folder."""
        is_by_folder = all(mark.place is Place.FOLDER for mark in marks)
        return self.having(marks) - (self.typed_otherwise(kind) if is_by_folder else set())

    def typed_otherwise(self, kind: CardKind) -> set[str]:
        """Return the notes whose type names another kind of card, and not this one too."""
        return set[str]().union(*self._typed.values()) - self._typed.get(kind, set())

    def marks_of(self, kind: CardKind) -> dict[Mark, set[str]]:
        """Return each mark that is named for this kind, with the cards that have it."""
        found, is_card = {}, cache(lambda path: kind_of(name_of(path)) is not kind)
        for mark in self._named[kind]:
            cards = set(filter(is_card, self.cards_having([mark], kind)))
            if mark.place is Place.FOLDER and kind in (CardKind.PROJECT, CardKind.CRM):
                # One with a folder of its own has other notes there too.
                cards = {p for p in cards if _is_main_note(p.removeprefix(f"{mark.value}/"))}
            if cards:
                found[mark] = cards
        return found

    def properties(self, paths: Iterable[str]) -> list[dict[str, str | list[str]]]:
        sql = f"SELECT properties FROM notes WHERE path {AMONG}"
        return [json.loads(each) for (each,) in self._rows(sql, json.dumps(list(paths)))]

    @cached_property
    def _named(self) -> dict[CardKind | None, list[Mark]]:
        named = defaultdict(list)
        for key in KEYS:
            for value in self._values(key):
                named[kind_of(value)].append(Mark(Place.PROPERTY, value, key))
        for (tag,) in self._rows("SELECT DISTINCT tag FROM tags"):
            # `type/person` marks a person, but `person/dana` only speaks of one.
            named[kind_of(tag.rpartition("/")[2])].append(Mark(Place.TAG, tag))
        tops = {}
        for folder in sorted(self.folders):
            parts = folder.split("/")
            for depth, part in enumerate(parts, 1):
                if kind := kind_of(part):
                    tops["/".join(parts[:depth])] = kind
        for top, kind in tops.items():
            named[kind].append(Mark(Place.FOLDER, top))
        return named

    @cached_property
    def _typed(self) -> dict[CardKind, set[str]]:
        typed: dict[CardKind, set[str]] = defaultdict(set)
        schema = Schema.readable(self._index.vault)
        for key in set(KEYS).difference(CATEGORY_KEYS):
            for value, paths in self._values(key).items():
                if kind := kind_of(schema.type_of(value)):
                    typed[kind] |= paths
        return typed

    def _with(self, mark: Mark) -> Iterable[str]:
        wanted = plain(mark.value)
        if mark.place is Place.PROPERTY:
            return self._values(fold(mark.key)).get(wanted, ())
        if mark.place is Place.TAG:
            sql = "SELECT path FROM tags WHERE tag = ? AND NOT outside"
            return [path for (path,) in self._rows(sql, wanted)]
        inside = (name for name in self.folders if f"{fold(name)}/".startswith(f"{wanted}/"))
        return [path for name in inside for path in self.folders[name]]

    def _values(self, key: str) -> dict[str, set[str]]:
        if key not in self._by_key:
            found = self._by_key[key] = defaultdict(set)
            for value, paths in self._rows(
                "SELECT value, json_group_array(path) FROM properties"
                " WHERE key = ? AND line IS NULL GROUP BY value",
                key,
            ):
                found[plain(value)].update(json.loads(paths))
        return self._by_key[key]

    def _rows(self, sql: str, *values: object) -> list[Row]:
        return self._index.rows(sql, *values, refresh=False)


def is_archived(path: str) -> bool:
    return any(bare(part) in ARCHIVES for part in path.split("/")[:-1])


def _is_main_note(path: str) -> bool:
    """Whether a note lies on top or, within a folder, is the one that stands for that folder."""
    if "/" not in path:
        return True
    folder, name = bare(posixpath.basename(posixpath.dirname(path))), bare(name_of(path))
    return not folder or folder in (name, "active", "активные") or name in _MAIN_NOTES
