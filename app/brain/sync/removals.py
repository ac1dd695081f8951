"""Finds the changes that take a file away, and tells whether they are many."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from brain.store import Store
from brain.store.facts import Fact
from brain.sync.repository import Repository
from brain.sync.repository.local_only import is_local_only
from brain.sync.repository.staging import Difference
from brain.vault.markdown import frontmatter
from brain.vault.names import is_hidden, is_note

# Sync asks about a fifth of the files, or MANY. Fewer than FEW go without asking.
FEW, MANY = 5, 100
# A slow wipe is spread over many syncs, so removals add up, from FEW_RECENT, until a pause.
FEW_RECENT, PAUSE_SECONDS = 20, 600
_RECENT = Fact[tuple[list[str], float]]("sync:removed", ([], 0))  # Paths, and when the last went.
_TRASH = re.compile(r"(^|/)[\W_]*(trash|recycle[. ]bin|deleted( items)?)[\W\d_]*/", re.IGNORECASE)


class Removal(NamedTuple):
    """A removal that the owner must be asked about."""

    changes: list[Difference]
    total: int  # How many files there were.
    earlier: int  # How many went unasked shortly before.


def removals(repository: Repository, changes: Sequence[Difference]) -> list[Difference]:
    """Return the changes that delete a file, empty it, or move it into a trash."""
    changes = [each for each in changes if each.old and not is_local_only(each.old_path)]
    found = {each for each in changes if not each.new or _is_trashed(each)}
    edits = [(each, each.old, each.new) for each in changes if each.old and each.new]
    edits = [(each, old, new) for each, old, new in edits if old != new]
    if edits:
        with repository.git.blobs(name for _, old, new in edits for name in (new, old)) as read:
            for each, old, new in edits:
                if _is_blank(each.path, read(new)) and not _is_blank(each.path, read(old)):
                    found.add(each)
    return [each for each in changes if each in found]


def mass_removal(
    repository: Repository, store: Store, changes: Sequence[Difference], before: str
) -> Removal | None:
    """Return the removals from commit `before` if they are many, and otherwise remember them."""
    if not (found := removals(repository, changes)):
        return None
    gone, recent = {each.old_path for each in found}, set(_RECENT.get(store)[0])
    files = {path for path in repository.files(before) if not is_local_only(path)}
    if _are_many(gone, files, FEW) or _are_many(gone | recent, files | recent, FEW_RECENT):
        total = len(gone.union(path for path in files if not is_hidden(path)))
        return Removal(found, total, len(recent - gone))
    _RECENT.set(store, (sorted(gone | recent), store.clock.now()))
    return None


def forget_removals(store: Store, *, is_answered: bool) -> None:
    """After a sync that succeeded, start counting anew if there was an answer or a pause."""
    if is_answered or store.clock.now() - _RECENT.get(store)[1] > PAUSE_SECONDS:
        _RECENT.clear(store)


def _are_many(gone: Collection[str], files: Collection[str], few: int) -> bool:
    """Count each kind by itself, so that a thousand photos cannot hide the loss of every note."""
    return len(gone) >= few and any(
        sum(map(is_of_kind, gone)) >= min(max(few, sum(map(is_of_kind, files)) / 5), MANY)
        for is_of_kind in (is_note, is_hidden, lambda path: not is_hidden(path))
    )


def _is_trashed(change: Difference) -> bool:
    """Return whether a file was moved into a trash, or anywhere that Obsidian hides."""
    places = (is_local_only, is_hidden, _TRASH.search)
    return any(is_in(change.path) and not is_in(change.old_path) for is_in in places)


def _is_blank(path: str, content: bytes) -> bool:
    """Return whether a file holds only spaces or NULs, or a note only its properties."""
    if is_note(path):
        content = frontmatter.split(content.decode(errors="replace"))[1].encode()
    return not content.strip(b" \t\r\n\0")
