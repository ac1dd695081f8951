"""Finds what is new in the vault's Inbox folder, where a shortcut or a clipper leaves notes."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from brain.routines.nightly.reviewed_lines import digest
from brain.store import Store
from brain.store.facts import Fact
from brain.vault.authorship import lines_by, tokens_of
from brain.vault.conflicts import is_conflict_copy
from brain.vault.instructions import is_instructions
from brain.vault.journal import Journal, Role
from brain.vault.layout import Vault
from brain.vault.markdown import frontmatter
from brain.vault.names import is_hidden, is_note, name_of

# What is older at the first look came with the vault, and is left alone.
FIRST_SECONDS = 7 * 86_400
_INBOX = re.compile(r"[\W\d_]*(inbox|входящие|gelen kutusu|kiruvchi)\W*", re.IGNORECASE)
_UNTITLED = re.compile(r"(untitled|без названия|başlıksız)[ \d]*", re.IGNORECASE)
# For each note that is in the Inbox, the digests of the lines that a pass has had.
_SEEN = Fact[dict[str, list[str]] | None]("nightly:inbox", None)


class NewLines(NamedTuple):
    path: str
    lines: list[str]
    is_addition: bool  # A pass has had the rest of the note.


def inbox_folders(vault: Vault) -> list[Path]:
    return [f for f in vault.root.iterdir() if _INBOX.fullmatch(f.name) and f.is_dir()]


def inbox_files(vault: Vault) -> list[str]:
    """Return the files in the Inbox, oldest first."""
    files = (f for folder in inbox_folders(vault) for f in folder.rglob("*") if f.is_file())
    paths = (f.relative_to(vault.root).as_posix() for f in sorted(files, key=os.path.getmtime))
    return [path for path in paths if not is_hidden(path)]


class InboxNotes:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._store, self._vault = store, vault

    def new(self) -> Iterator[NewLines]:
        """Yield the lines of each note that no pass has had and we did not write, oldest first."""
        notes = {path: self._lines(path) for path in inbox_files(self._vault) if self._counts(path)}
        seen, journal = self._seen(notes), Journal(self._store)
        for path, lines in notes.items():
            known = set(seen.get(path, ()))
            if new := [line for line in lines if digest(line) not in known]:
                ours = lines_by(journal, path, [Role.AGENT, Role.OUTSIDE])
                if new := [line for line in new if line.strip() not in ours]:
                    yield NewLines(path, new, path in seen)

    def mark_seen(self, path: str, digests: Iterable[str]) -> None:
        seen = _SEEN.get(self._store) or {}
        _SEEN.set(self._store, seen | {path: sorted({*seen.get(path, ()), *digests})})

    def _seen(self, notes: dict[str, list[str]]) -> dict[str, list[str]]:
        """Return what was seen of these notes, under whatever name, and forget those that left."""
        store, root = self._store, self._vault.root
        digests = {path: sorted(set(map(digest, lines))) for path, lines in notes.items()}
        if (before := _SEEN.get(store)) is None:
            old = store.clock.now() - FIRST_SECONDS
            seen = {path: digests[path] for path in notes if os.path.getmtime(root / path) < old}
        else:
            gone = [before[path] for path in before.keys() - notes.keys()]
            seen = {path: digests[path] for path in notes if digests[path] in gone}
            seen |= {path: before[path] for path in notes if path in before}
        # The folder may be missing only for a while, as in the middle of a sync.
        if before is None or inbox_folders(self._vault):
            _SEEN.set(store, seen)
        return seen

    def _counts(self, path: str) -> bool:
        vault = self._vault
        is_other = is_conflict_copy(path) or is_instructions(path) or vault.is_attachment(path)
        # A daily note has its own review.
        is_other = is_other or vault.settings.is_excluded(path) or bool(vault.day_of(path))
        is_inside = (vault.root / path).resolve().is_relative_to(vault.root)
        return is_note(path) and path.isprintable() and is_inside and not is_other

    def _lines(self, path: str) -> list[str]:
        """Return a note's lines that have words. An empty note is all in its name."""
        body = frontmatter.split(self._vault.peek(path))[1]
        name = [] if _UNTITLED.fullmatch(name_of(path)) else [name_of(path)]
        return [line for line in body.splitlines() if tokens_of(line)] or name
