"""Reverses one changeset, whole or not at all, and keeps whatever was changed after it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import starmap
from typing import NamedTuple

from brain.errors import Translatable
from brain.vault.diff.excerpts import merged_back
from brain.vault.diff.fingerprint import FileFinder, digest_of, head_of
from brain.vault.errors import VaultError, cannot_write
from brain.vault.journal import Action, Change
from brain.vault.layout import TRASH
from brain.vault.writer import Writer

_CREATIONS = (Action.CREATE, Action.ATTACH, Action.COPY)


class Obstacle(Enum):
    """Why the change to a file cannot be undone."""

    CHANGED = auto()  # The same lines were changed again, or a new note was added to.
    MISSING = auto()  # It was renamed or removed.
    NOT_IN_TRASH = auto()  # The trash was emptied.
    REPLACED = auto()  # The file that has its name now may be another one.
    NAME_TAKEN = auto()  # Another file has the name that it would go back to.


class Reversal(NamedTuple):
    """What an undo did. If there are obstacles, it did nothing."""

    undone: list[str]
    already: list[str]  # These had been removed or changed back by somebody else.
    obstacles: dict[str, Obstacle]


@dataclass(eq=False)
class _File:
    """A file that the changeset touched, as the steps planned so far will leave it."""

    path: str  # Where it is on the disk.
    changes: dict[int, Change] = field(default_factory=dict)  # Newest first.
    place: str = ""
    content: bytes = b""


class _Step(NamedTuple):
    """Reverses one change: by a move to `place`, or else by turning `old` into `new`."""

    number: int
    file: _File
    place: str | None = None
    old: bytes = b""
    new: bytes = b""


class _Blocked(Exception):
    def __init__(self, obstacle: Obstacle, path: str | None = None) -> None:
        self.obstacle, self.path = obstacle, path


def reverse(
    writer: Writer, changeset: str, is_generated: Callable[[str, Change], bool] = lambda *_: False
) -> Reversal:
    """Undo a changeset's changes to files. Every step is planned before the first is taken.

    A generated file holds nobody's words. If it has been renewed since, it just stays as it is.
    """
    with writer.lock():
        plan = _Plan(writer, changeset)
        steps = [step for step in plan.steps if step.file not in plan.blocked]
        blocked = ((file.path, change) for file in plan.blocked for change in file.changes.values())
        if plan.blocked and not (steps and all(starmap(is_generated, blocked))):
            obstacles = {b.path or _name(file): b.obstacle for file, b in plan.blocked.items()}
            return Reversal([], [], obstacles)
        _carry_out(writer, steps)
        writer.journal.mark_undone(*(number for file in plan.files for number in file.changes))
    changed = {step.file for step in steps}
    unchanged = set(plan.files) - changed - plan.blocked.keys()
    return Reversal(sorted(set(map(_name, changed))), sorted(set(map(_name, unchanged))), {})


class _Plan:
    """Works out the steps that reverse a changeset, and what blocks them. It changes nothing."""

    def __init__(self, writer: Writer, changeset: str) -> None:
        self._vault, self._finder = writer.vault, FileFinder(writer.vault.root)
        self.steps: list[_Step] = []
        self.blocked: dict[_File, _Blocked] = {}
        # The names that the planned moves fill (True) or free (False).
        self._filled: dict[str, bool] = {}
        files: dict[str, _File] = {}
        order: list[tuple[int, _File]] = []
        moved = set(writer.journal.moved_paths())
        for number, change in reversed(writer.journal.standing(changeset).items()):
            if change.action is not Action.JOB:
                if (path := change.target or change.path) in moved:
                    path = writer.journal.whereabouts(path, since=number)
                file = files.setdefault(path, _File(path, place=path))
                file.changes[number] = change
                order.append((number, file))
        self.files = list(files.values())
        gone: set[_File] = set()
        for number, file in order:
            try:
                if number == next(iter(file.changes)) and not self._load(file):
                    gone.add(file)
                if file not in gone and file not in self.blocked:
                    self._add_step(number, file)
            except _Blocked as blocked:
                self.blocked[file] = blocked

    def _load(self, file: _File) -> bool:
        """Read a file and check that it is ours; return False if it was new and has gone again."""
        newest, *_ = changes = list(file.changes.values())
        place, fingerprint = f"{self._vault.root}/{file.path}", newest.fingerprint
        is_trashed = file.path.startswith(f"{TRASH}/") and newest.action is not Action.TRASH
        if is_trashed or not os.path.isfile(place):
            is_renamed = not is_trashed and fingerprint and self._finder.has(fingerprint)
            if changes[-1].action in _CREATIONS and not is_renamed:
                return False
            is_emptied = newest.action is Action.TRASH
            raise _Blocked(Obstacle.NOT_IN_TRASH if is_emptied else Obstacle.MISSING)
        file.content = content = head_of(place)
        # A move that the released version journalled has no fingerprint.
        if not fingerprint or fingerprint.matches(content) or _is_reverted(newest, content):
            return True
        if not fingerprint.resembles(content) or self._finder.has(fingerprint):
            raise _Blocked(Obstacle.REPLACED)
        return True

    def _add_step(self, number: int, file: _File) -> None:
        change = file.changes[number]
        if change.target:
            # A note that came back from the trash is like a new one: what it has gained stays.
            if change.path.startswith(f"{TRASH}/") and not change.left(file.content):
                raise _Blocked(Obstacle.CHANGED)
            if file.place != change.path:
                self._check_vacant(change.path, file)
                self._add_move(number, file, change.path)
        elif change.action in _CREATIONS and change.left(file.content):
            self._add_move(number, file, TRASH)
        elif change.action in _CREATIONS and not self._vault.day_of(file.place):
            raise _Blocked(Obstacle.CHANGED)
        elif (content := _without(change, file.content)) != file.content:
            self.steps.append(_Step(number, file, old=file.content, new=content))
            file.content = content

    def _add_move(self, number: int, file: _File, place: str) -> None:
        self.steps.append(_Step(number, file, place))
        self._filled |= {file.place: False, place: True}
        file.place = place

    def _check_vacant(self, path: str, file: _File) -> None:
        twin = self._vault.occupant(path)
        is_taken = twin is not None and twin != file.place and self._filled.get(twin, True)
        if is_taken or self._filled.get(path):
            raise _Blocked(Obstacle.NAME_TAKEN, path)


def _name(file: _File) -> str:
    """Return the name that the file had before the changeset, or else on leaving the trash."""
    first = next(reversed(file.changes.values()))
    return first.target if first.target and first.path.startswith(f"{TRASH}/") else first.path


def _is_reverted(change: Change, content: bytes) -> bool:
    return (
        digest_of(content) == change.excerpts.base if change.excerpts else content == change.before
    )


def _without(change: Change, content: bytes) -> bytes:
    """Return a note's content with one change taken out of it."""
    before, after, excerpts = change.before or b"", change.after or b"", change.excerpts
    if _is_reverted(change, content):
        return content
    if excerpts and change.left(content):
        return excerpts.restore(before, content)
    is_ambiguous = excerpts and not excerpts.are_distinct_in(before, after, content)
    if is_ambiguous or (merged := merged_back(before, after, content)) is None:
        raise _Blocked(Obstacle.CHANGED)
    return merged


def _carry_out(writer: Writer, steps: list[_Step]) -> None:
    """Take every step. If one fails, as on a full disk, take back those before it."""
    inverses: list[_Step] = []
    try:
        # Where an edit is all that happened to a file, the order does not matter.
        edits = {s.file.path: s for s in steps if s.place is None and len(s.file.changes) == 1}
        made = writer.replace_many((path, step.old, step.new) for path, step in edits.items())
        taken = {edits[path].number for path in made}
        inverses += (_inverse(edits[path]) for path in made)
        writer.journal.mark_undone(*taken)
        for step in (step for step in steps if step.number not in taken):
            inverses.append(_take(writer, step))
            # After a crash, the next undo goes on from here.
            writer.journal.mark_undone(step.number)
    except (VaultError, OSError) as failure:
        try:
            for step in reversed(inverses):
                _take(writer, step)
                writer.journal.mark_undone(step.number, undone=False)
        except (VaultError, OSError) as error:
            reason = error if isinstance(error, VaultError) else cannot_write(error)
            text = Translatable(
                "Only a part was undone. {reason} Undo again to finish.", reason=reason
            )
            raise VaultError(text) from failure
        raise


def _inverse(edit: _Step) -> _Step:
    return edit._replace(old=edit.new, new=edit.old)


def _take(writer: Writer, step: _Step) -> _Step:
    """Take a step; return its inverse."""
    file = step.file
    if step.place is None:
        writer.replace(file.path, step.new, expected=step.old)
        return _inverse(step)
    inverse = step._replace(place=file.path)
    file.path = (
        writer.trash(file.path) if step.place == TRASH else writer.restore(file.path, step.place)
    )
    return inverse
