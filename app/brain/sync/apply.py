"""Brings the remote's changes into the vault, one file at a time and around whoever else writes."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, time
from enum import StrEnum

from brain.errors import Translatable
from brain.sync.git import SyncError
from brain.sync.merge_file import Joined, join
from brain.sync.repository.local_only import is_local_only
from brain.sync.repository.staging import Difference
from brain.vault.conflicts import copy_of
from brain.vault.names import collision_key, is_hidden, is_note
from brain.vault.verbatim import VerbatimWriter
from brain.vault.writer import RACE_ATTEMPTS

MAX_TIMES_TRIED = 20
_TIME = re.compile(r"(?:[01][0-9]|2[0-3]):[0-5][0-9]")
_MARKERS = re.compile(rb"\n=======\r?\n(?:.*\n){0,500}?>>>>>>> ")


class Conflict(StrEnum):
    """A conflict that leaves no copy in plain sight."""

    KEPT = "one side removed it and the other changed it"
    DOUBLED = "a passage stands in both wordings"
    HIDDEN = "our version of a hidden file"
    MARKED = "another device left git's conflict markers in it"


def twins_of(ours: Iterable[str], theirs: Sequence[Difference]) -> dict[str, str]:
    """Map each new name of theirs to ours that differs only in case or in how accents are encoded.

    A phone has room for one of the two, and would write it over the other.
    """
    moved = {each.old_path for each in theirs if each.old_path != each.path}
    new = [each.path for each in theirs if each.new and (not each.old or each.old_path in moved)]
    taken = moved.union(new)
    here = {collision_key(path): path for path in ours if path not in taken} if new else {}
    return {path: twin for path in new if (twin := here.get(collision_key(path)))}


class Applier:
    """Decides what becomes of each file that arrives. Call it with the writer's lock held."""

    def __init__(
        self,
        writer: VerbatimWriter,
        now: datetime,
        moved: Mapping[str, str] | None = None,
        twins: Mapping[str, str] | None = None,
    ) -> None:
        """Set up one pull. `moved` says where our files have gone; `twins` is from `twins_of`."""
        self._writer, self._vault, self._read = writer, writer.vault, writer.vault.read_bytes
        self._now, self._moved, self._twins = now, moved or {}, twins or {}
        self.conflicts: dict[str, Conflict] = {}

    def apply(self, change: Difference, blob: Callable[[str], bytes]) -> bool:
        """Apply one change; return whether it was merged with ours, and so must not be repeated."""
        base = blob(change.old) if change.old and not is_local_only(change.old_path) else None
        theirs = blob(change.new) if change.new and not is_local_only(change.path) else None
        if theirs is None:
            if base is not None:
                self._remove(change.old_path, base)
            return False
        path = change.path
        twin = self._twins.get(path)
        if twin and self._read(twin) is not None and self._vault.is_free(path):
            self._writer.move(twin, path)
        if _MARKERS.search(theirs) and not _MARKERS.search(base or b"") and is_note(path):
            self.conflicts[path] = Conflict.MARKED
        if base is not None and change.old_path != path:
            base = self._follow_move(change.old_path, path, base)
        elif base is not None and self._read(path) is None:
            path = self._moved.get(path, path)
        return self.put(path, base, theirs)

    def put(self, path: str, base: bytes | None, theirs: bytes) -> bool:
        """Bring in their change from `base`. Return as `apply` does."""
        for _ in range(RACE_ATTEMPTS):
            ours = self._read(path)
            if theirs in (ours, base):
                return False
            if ours is None and not self._vault.is_free(path):
                self._write_conflict_copy(path, theirs)
                return True
            joined = Joined(theirs)
            if ours is not None and ours != base:
                joined = join(path, base, ours, theirs, template=self._template(path, ours))
                if joined.copy:
                    self._write_conflict_copy(path, ours)
            if joined.content == ours or self._writer.put(path, joined.content, expected=ours):
                if joined.doubled or (ours is None and base is not None):
                    self.conflicts[path] = Conflict.DOUBLED if joined.doubled else Conflict.KEPT
                return ours != base
        raise SyncError(Translatable("Another program keeps changing {path}.", path=path))

    def _template(self, path: str, ours: bytes) -> str | None:
        """Return what our daily note began as, or None if this is no daily note."""
        if self._vault.day_of(path) is None:
            return None
        # The template may show when the note was made, which is one of the first times in it.
        note = ours.decode(errors="replace")
        times = [time(), *map(time.fromisoformat, _TIME.findall(note)[:MAX_TIMES_TRIED])]
        lines = set(note.splitlines())
        filled = (self._vault.new_daily_note(path, at, self._now.tzinfo) for at in times)
        return max(filled, key=lambda text: len(lines.intersection(text.splitlines())))

    def _follow_move(self, old_path: str, path: str, base: bytes) -> bytes | None:
        """Move our file as they moved theirs; return what the file at `path` grew from."""
        source = old_path if self._read(old_path) is not None else self._moved.get(old_path)
        if source == path or source is None or self._read(source) is None:
            return base if source == path or self._read(path) is None else None
        if self._writer.can_take(path, moving=source):
            self._writer.move(source, path)
            return base
        self._remove(source, base)
        return None

    def _remove(self, path: str, base: bytes) -> None:
        ours = self._read(path)
        if ours == base:
            self._writer.trash(path)
        elif ours is not None:
            self.conflicts[path] = Conflict.KEPT

    def _write_conflict_copy(self, path: str, content: bytes) -> None:
        vault = self._vault
        folder = (vault.root / path).parent
        # Two copies from one minute must not differ in case alone.
        siblings = os.listdir(folder) if vault.is_reachable(path) and folder.is_dir() else []
        copy = vault.free_name(copy_of(path, self._now), taken=set(map(collision_key, siblings)))
        if not self._writer.put(copy, content, expected=None):
            raise SyncError(Translatable("Another program has just made {path}.", path=copy))
        if is_hidden(copy):
            self.conflicts[copy] = Conflict.HIDDEN
