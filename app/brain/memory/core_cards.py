"""Finds the core cards: those with `tier: core`, which every conversation is given."""

from brain.memory.index.columns import NoteKind
from brain.memory.index.database import Index
from brain.memory.index.parse import NoteParser
from brain.vault.markdown.frontmatter import readable_properties
from brain.vault.names import is_note


def is_core(note: str) -> bool:
    return str(readable_properties(note).get("tier")).strip().lower() == "core"


def core_cards(index: Index) -> list[str]:
    """Return the paths of the core cards.

    Notes that the index has not read yet are checked directly, so that a new conversation never
    waits for indexing.
    """
    parser = NoteParser(index.vault)
    stale, gone = index.pending()
    known = {path for (path,) in index.rows("SELECT path FROM notes WHERE core", refresh=False)}
    fresh = {
        path
        for path in filter(is_note, stale)
        if "tier" in (note := index.vault.peek(path))
        and is_core(note)
        and parser.read(path, note.encode()).kind is NoteKind.NOTE
    }
    return sorted(known.difference(stale, gone) | fresh)
