"""Brings the remote's changes into the vault, one file at a time and around whoever else writes."""

import os
import re
import stat
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from itertools import count
from pathlib import Path

from brain.sync.git import SyncError
from brain.sync.merge_file import Joined, join
from brain.sync.repository import Difference, stays_here
from brain.vault import disk
from brain.vault.conflicts import copy_of
from brain.vault.layout import TRASH
from brain.vault.names import numbered
from brain.vault.resolver import fold, is_note
from brain.vault.writer import RACE_ATTEMPTS, Writer

MAX_NAME_BYTES = 255
# Flushing each file would be most of the time that a whole vault takes to arrive.
FLUSHED_SINGLY = 200
_MARKERS = re.compile(rb"\n=======\r?\n(?:.*\n){0,500}?>>>>>>> ")
_TEMPORARY = ".brain-sync.tmp"


class Conflict(StrEnum):
    """A conflict that leaves no copy in plain sight."""

    KEPT = "one side removed it and the other changed it"
    DOUBLED = "a passage stands in both wordings"
    HIDDEN = "our version of a hidden file"
    MARKED = "another device left git's conflict markers in it"


def twins_of(ours: Iterable[str], theirs: Sequence[Difference]) -> dict[str, str]:
    """For each new name of theirs, ours that differs only in case or in how accents are encoded.

    A phone has room for one of the two, and would write it over the other.
    """
    moved = {each.old_path for each in theirs if each.old_path != each.path}
    new = [each.path for each in theirs if each.new and (not each.old or each.old_path in moved)]
    taken = moved.union(new)
    here = {fold(path): path for path in ours if path not in taken} if new else {}
    return {path: twin for path in new if (twin := here.get(fold(path)))}


class Applier:
    def __init__(
        self,
        writer: Writer,
        now: datetime,
        moved: Mapping[str, str] | None = None,
        twins: Mapping[str, str] | None = None,
    ) -> None:
        """`moved` says where files have gone on our side, and `twins` is from `twins_of`."""
        self._writer, self._root = writer, writer.vault.root
        self._now, self._moved, self._twins = now, moved or {}, twins or {}
        self._new_files = 0
        self.conflicts: dict[str, Conflict] = {}

    def flush(self) -> None:
        """Call before recording that the files have arrived."""
        if self._new_files > FLUSHED_SINGLY:
            os.sync()

    def take(self, change: Difference, blob: Callable[[str], bytes]) -> bool:
        """Return whether the file had changed here too, so that taking it again would be wrong."""
        base = blob(change.old) if change.old and not stays_here(change.old_path) else None
        theirs = blob(change.new) if change.new and not stays_here(change.path) else None
        with self._writer.lock():
            if theirs is None:
                if base is not None:
                    self._remove(change.old_path, base)
                return False
            path = change.path
            twin = self._twins.get(path)
            if twin and self._read(twin) is not None and self._is_free(path):
                disk.rename(self._root / twin, self._root / path)
                self._prune(twin)
            if _MARKERS.search(theirs) and not _MARKERS.search(base or b"") and is_note(path):
                self.conflicts[path] = Conflict.MARKED
            if base is not None and change.old_path != path:
                base = self._follow_move(change.old_path, path, base)
            elif base is not None and self._read(path) is None:
                path = self._moved.get(path, path)
            return self.put(path, base, theirs)

    def _follow_move(self, old_path: str, path: str, base: bytes) -> bytes | None:
        """Move our file as they moved theirs; return what the file at `path` grew from."""
        source = old_path if self._read(old_path) is not None else self._moved.get(old_path)
        if source == path or source is None or self._read(source) is None:
            return base if source == path or self._read(path) is None else None
        if self._is_free(path) or self._same_file(source, path):
            disk.rename(self._root / source, self._root / path)
            self._prune(source)
            return base
        self._remove(source, base)
        return None

    def _remove(self, path: str, base: bytes) -> None:
        ours = self._read(path)
        if ours == base:
            if (self._root / TRASH).is_symlink():
                raise SyncError(f"{TRASH} is a symlink, so nothing is put into it.")
            disk.rename(self._root / path, self._root / self._free(f"{TRASH}/{path}"))
            self._prune(path)
        elif ours is not None:
            self.conflicts[path] = Conflict.KEPT

    def put(self, path: str, base: bytes | None, theirs: bytes) -> bool:
        """Bring in their change from `base`, with the vault's lock held. Returns as `take` does."""
        for _ in range(RACE_ATTEMPTS):
            ours = self._read(path)
            if theirs in (ours, base):
                return False
            if ours is None and not self._is_free(path):
                self._set_aside(path, theirs)
                return True
            self._new_files += ours is None
            if ours is None and base is None and self._new_files > FLUSHED_SINGLY:
                disk.place_unflushed(f"{self._root}/{path}", theirs, _TEMPORARY)
                return False
            joined = Joined(theirs)
            if ours is not None and ours != base:
                is_daily = self._writer.vault.day_of(path) is not None
                joined = join(path, base, ours, theirs, is_daily=is_daily)
                if joined.copy:
                    self._set_aside(path, ours)
            if self._write(path, joined.content, expected=ours):
                if joined.doubled or (ours is None and base is not None):
                    self.conflicts[path] = Conflict.DOUBLED if joined.doubled else Conflict.KEPT
                return ours != base
        raise SyncError(f"Another program keeps changing {path}.")

    def _set_aside(self, path: str, content: bytes) -> None:
        folder = (self._root / path).parent
        # Two copies from one minute must not differ in case alone.
        siblings = os.listdir(folder) if self._is_reachable(path) and folder.is_dir() else []
        copy = self._free(copy_of(path, self._now), taken=set(map(fold, siblings)))
        self._write(copy, content, expected=None)
        if "/." in f"/{copy}":
            self.conflicts[copy] = Conflict.HIDDEN

    def _write(self, path: str, content: bytes, expected: bytes | None) -> bool:
        file = self._root / path
        temporary = file.with_name(_TEMPORARY)
        try:
            disk.stage(temporary, content, like=file)
            # An editor takes no lock.
            if unchanged := self._read(path) == expected:
                disk.rename(temporary, file)
            return unchanged
        finally:
            temporary.unlink(missing_ok=True)

    def _read(self, path: str) -> bytes | None:
        file = f"{self._root}/{path}"
        if os.path.isfile(file) and not os.path.islink(file) and self._is_reachable(path):
            return Path(file).read_bytes()
        return None

    def _free(self, path: str, taken: Container[str] = ()) -> str:
        """This name or one like it, in the nearest folder that can be written."""
        while not self._is_reachable(path) and "/" in path:
            folder, _, name = path.rpartition("/")
            path = os.path.join(os.path.dirname(folder), name)
        names = (numbered(path, number) for number in count(1))
        return next(n for n in names if self._is_free(n) and fold(os.path.basename(n)) not in taken)

    def _is_free(self, path: str) -> bool:
        return self._is_reachable(path) and not os.path.lexists(f"{self._root}/{path}")

    def _is_reachable(self, path: str) -> bool:
        """Whether only real folders, or none yet, lie on the way. A symlink could lead anywhere."""
        parts = path.split("/")
        if any(len(os.fsencode(part)) > MAX_NAME_BYTES for part in parts):
            return False
        with suppress(FileNotFoundError):
            for depth in range(1, len(parts)):
                if not stat.S_ISDIR(os.lstat("/".join([str(self._root), *parts[:depth]])).st_mode):
                    return False
        return True

    def _same_file(self, path: str, other: str) -> bool:
        """On a disk that ignores case, a name and its respelling."""
        return self._read(other) is not None and (self._root / path).samefile(self._root / other)

    def _prune(self, path: str) -> None:
        """A folder that was removed there goes here too, once it is empty."""
        with suppress(OSError):
            for folder in Path(path).parents[:-1]:
                (self._root / folder).rmdir()
