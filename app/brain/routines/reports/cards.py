"""Finds the cards of people and of projects, whichever way a vault marks them."""

import json
from collections.abc import Collection

from brain.memory.index import views
from brain.memory.index.database import Index
from brain.memory.index.parse import NoteKind
from brain.memory.matching.notes import FINISHED
from brain.vault.names import fold
from brain.vault.resolver import name_of

PEOPLE = ("contact", "contacts", "person", "people", "человек", "люди", "контакты", "kişiler")
PROJECTS = ("project", "projects", "проект", "проекты", "proje", "projeler", "loyiha", "loyihalar")
_AT_REST = (
    *FINISHED,
    *("paused", "on hold", "on-hold", "someday", "idea"),
    *("complete", "completed", "finished", "closed", "canceled", "abandoned"),
    *("готово", "завершён", "завершен", "архив", "пауза", "bitti", "tamamlandı", "tugagan"),
)
ANY_OF = "IN (SELECT value FROM json_each(?))"


def cards_of(index: Index, kinds: Collection[str]) -> list[views.Note]:
    """Return the notes that have one of these words as their type, tag, category or folder."""
    sql = (
        f"SELECT path FROM tags WHERE tag {ANY_OF} AND NOT outside UNION SELECT path FROM links"
        f" WHERE property IN ('categories', 'category') AND name {ANY_OF}"
    )
    words = json.dumps(list(kinds))
    marked = {path for (path,) in index.rows(sql, words, words, refresh=False)}
    folders = index.rows("SELECT DISTINCT folder FROM notes", refresh=False)
    named = [folder for (folder,) in folders if _bare(name_of(folder)) in kinds]
    where = (
        f"kind = '{NoteKind.NOTE}'"
        f" AND (type {ANY_OF} OR path {ANY_OF} OR (folder {ANY_OF} AND type IS NULL))"
    )
    found = views.notes(index, where, words, *map(json.dumps, ([*marked], named)), refresh=False)
    return [note for note in found if fold(note.name) not in kinds]  # That one lists the others.


def is_active(card: views.Note) -> bool:
    folders = {_bare(folder) for folder in card.folder.split("/")}
    return card.status not in _AT_REST and folders.isdisjoint(("archive", "archives", "архив"))


def _bare(folder: str) -> str:
    """Return a folder's name without the number or emoji that sorts it."""
    name = fold(folder)
    return name[next((n for n, letter in enumerate(name) if letter.isalpha()), 0) :]
