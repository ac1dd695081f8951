"""Finds the changes that take a file away, and tells whether they are many."""

import re
from collections.abc import Callable, Sequence

from brain.sync.repository import Difference, Repository, is_local_only
from brain.vault.markdown import frontmatter
from brain.vault.resolver import is_note

# Sync asks about a fifth of the files, or MANY. Fewer than FEW go without asking.
FEW, MANY = 5, 100
_TRASH = re.compile(r"(^|/)[\W_]*(trash|recycle[. ]bin|deleted( items)?)[\W\d_]*/", re.IGNORECASE)


def removals(repository: Repository, changes: Sequence[Difference]) -> list[Difference]:
    """Return the changes that delete a file, empty it, or move it into a trash."""
    changes = [each for each in changes if each.old and not is_local_only(each.old_path)]
    found = {each for each in changes if not each.new or _is_trashed(each)}
    edits = [(each, each.old, each.new) for each in changes if each.old and each.new]
    edits = [(each, old, new) for each, old, new in edits if old != new]
    with repository.git.blobs(name for _, old, new in edits for name in (new, old)) as read:
        for each, old, new in edits:
            if _is_blank(each.path, read(new)) and not _is_blank(each.path, read(old)):
                found.add(each)
    return [each for each in changes if each in found]


def mass_removal(
    repository: Repository, changes: Sequence[Difference], before: str
) -> tuple[list[Difference], int]:
    """Return the removals if they are many, and how many files commit `before` has."""
    if sum(bool(each.old) for each in changes) < FEW:
        return [], 0
    found = removals(repository, changes)
    if len(found) < FEW:
        return [], 0
    gone = [each.old_path for each in found]
    files = [path for path in repository.files(before) if not is_local_only(path)]
    # Each kind is counted by itself, so that a thousand photos cannot hide the loss of every note.
    kinds: list[Callable[[str], bool]] = [
        lambda path: is_note(path) and not _is_hidden(path),
        lambda path: not _is_hidden(path),
        _is_hidden,
    ]
    if not any(sum(map(k, gone)) >= min(max(FEW, sum(map(k, files)) / 5), MANY) for k in kinds):
        return [], 0
    return found, len({path for path in files if not _is_hidden(path)}.union(gone))


def _is_trashed(change: Difference) -> bool:
    """Return whether a file was moved into a trash, or anywhere that Obsidian hides."""
    places = (is_local_only, _is_hidden, _TRASH.search)
    return any(is_in(change.path) and not is_in(change.old_path) for is_in in places)


def _is_hidden(path: str) -> bool:
    return "/." in f"/{path}"


def _is_blank(path: str, content: bytes) -> bool:
    """Return whether a file holds only spaces or NULs, or a note only its properties."""
    if is_note(path):
        content = frontmatter.split(content.decode(errors="replace"))[1].encode()
    return not content.strip(b" \t\r\n\0")
