"""One change to the vault, its author, and the short form in which it is stored."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from brain.store.origin import Address
from brain.vault.diff.excerpts import Excerpts, cut
from brain.vault.diff.fingerprint import Fingerprint


class Action(StrEnum):
    CREATE = "create"
    EDIT = "edit"
    MOVE = "move"
    TRASH = "trash"
    ATTACH = "attach"  # A file as it was sent; its content is not copied here.
    COPY = "copy"  # A new file from sync or an import; its content is not copied either.
    ENTRY = "entry"  # `before` and `after` hold one daily entry, not the whole note.
    JOB = "job"  # No file: `path` is a job's number, and `before` and `after` define the job.


class Role(StrEnum):
    OWNER = "owner"
    AGENT = "agent"
    OUTSIDE = "outside"  # The agent, where outside text chose the words and no owner approved.
    UPKEEP = "upkeep"  # Merges, link repairs and maps, which carry text about, whoever wrote it.
    SYNC = "sync"
    TEMPLATE = "template"  # The starter notes, and a daily note made from the owner's template.


class Author(NamedTuple):
    role: Role
    address: Address | None = None  # The chat of the owner who wrote it, or had it written.


AGENT, UPKEEP, SYNC, TEMPLATE = map(Author, (Role.AGENT, Role.UPKEEP, Role.SYNC, Role.TEMPLATE))


def owner(address: Address | None = None) -> Author:
    return Author(Role.OWNER, address)


@dataclass(frozen=True)
class Change:
    """One change. Once stored, an edit of a long note has excerpts in `before` and `after`."""

    action: Action
    path: str
    before: bytes | None = None
    after: bytes | None = None
    target: str | None = None
    key: str | None = None
    excerpts: Excerpts | None = None
    fingerprint: Fingerprint | None = None  # Of the file, as this change left it.

    def left(self, content: bytes) -> bool:
        """Return whether the change left its file with exactly this content."""
        return self.fingerprint is not None and self.fingerprint.matches(content)


def fingerprinted(change: Change) -> Change:
    """Add the fingerprint to a change that holds its whole note, as the released version's do."""
    if change.action in (Action.CREATE, Action.EDIT) and change.after is not None:
        return replace(change, fingerprint=Fingerprint.of(change.after))
    return change


def compact(change: Change) -> Change:
    """Return a change as it is stored: with its fingerprint, and an edit cut down to excerpts."""
    if change.action is not Action.EDIT or change.before is None or change.after is None:
        return fingerprinted(change)
    before, after, excerpts = cut(change.before, change.after)
    fingerprint = Fingerprint.of(change.after)
    return replace(change, before=before, after=after, excerpts=excerpts, fingerprint=fingerprint)
