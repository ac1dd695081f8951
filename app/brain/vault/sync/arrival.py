"""Brings the remote's changes into the vault, one file at a time and around whoever else writes."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from itertools import count
from pathlib import Path

from brain.vault import disk
from brain.vault.conflicts import copy_of
from brain.vault.layout import TRASH
from brain.vault.names import numbered
from brain.vault.sync.git import SyncError
from brain.vault.sync.joining import Joined, join
from brain.vault.sync.repository import Difference, stays_here
from brain.vault.writer import RACE_ATTEMPTS, Writer

LONGEST_NAME_BYTES = 255


class Clash(StrEnum):
    """A conflict that leaves no copy in plain sight."""

    KEPT = "one side removed it and the other changed it"
    DOUBLED = "a passage stands in both wordings"
    HIDDEN = "our version of a hidden file"


class Arrival:
    def __init__(
        self, writer: Writer, blob: Callable[[str], bytes], moved: Mapping[str, str], now: datetime
    ) -> None:
        """`moved` says where files have gone on our side."""
        self._writer, self._root = writer, writer.vault.root
        self._blob, self._moved, self._now = blob, moved, now
        self.clashes: dict[str, Clash] = {}

    def take(self, change: Difference) -> bool:
        """Return whether the file had changed here too, so that taking it again would be wrong."""
        base = self._blob(change.old) if change.old and not stays_here(change.old_path) else None
        theirs = self._blob(change.new) if change.new and not stays_here(change.path) else None
        with self._writer.lock():
            if theirs is None:
                if base is not None:
                    self._remove(change.old_path, base)
                return False
            path = change.path
            if base is not None and change.old_path != path:
                base = self._follow_move(change.old_path, path, base)
            elif base is not None and self._read(path) is None:
                path = self._moved.get(path, path)
            return self._update(path, base, theirs)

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
            self.clashes[path] = Clash.KEPT

    def _update(self, path: str, base: bytes | None, theirs: bytes) -> bool:
        for _ in range(RACE_ATTEMPTS):
            ours = self._read(path)
            if theirs in (ours, base):
                return False
            if ours is None and not self._is_free(path):
                self._set_aside(path, theirs)
                return True
            joined = Joined(theirs)
            if ours is not None and ours != base:
                is_daily = self._writer.vault.day_of(path) is not None
                joined = join(path, base, ours, theirs, is_daily=is_daily)
                if joined.copy:
                    self._set_aside(path, ours)
            if self._write(path, joined.content, expected=ours):
                if joined.doubled or (ours is None and base is not None):
                    self.clashes[path] = Clash.DOUBLED if joined.doubled else Clash.KEPT
                return ours != base
        raise SyncError(f"Another program keeps changing {path}.")

    def _set_aside(self, path: str, content: bytes) -> None:
        self._write(copy := self._free(copy_of(path, self._now)), content, expected=None)
        if "/." in f"/{copy}":
            self.clashes[copy] = Clash.HIDDEN

    def _write(self, path: str, content: bytes, expected: bytes | None) -> bool:
        file = self._root / path
        temporary = file.with_name(".brain-sync.tmp")
        try:
            disk.stage(temporary, content, like=file)
            # An editor takes no lock.
            if unchanged := self._read(path) == expected:
                disk.rename(temporary, file)
            return unchanged
        finally:
            temporary.unlink(missing_ok=True)

    def _read(self, path: str) -> bytes | None:
        file = self._root / path
        if self._is_reachable(path) and file.is_file() and not file.is_symlink():
            return file.read_bytes()
        return None

    def _free(self, path: str) -> str:
        """This name or one like it, in the nearest folder that can be written."""
        while not self._is_reachable(path) and "/" in path:
            folder, _, name = path.rpartition("/")
            path = os.path.join(os.path.dirname(folder), name)
        return next(filter(self._is_free, (numbered(path, number) for number in count(1))))

    def _is_free(self, path: str) -> bool:
        return self._is_reachable(path) and not os.path.lexists(self._root / path)

    def _is_reachable(self, path: str) -> bool:
        """Whether only real folders, or none yet, lie on the way. A symlink could lead anywhere."""
        parts = path.split("/")
        if any(len(os.fsencode(part)) > LONGEST_NAME_BYTES for part in parts):
            return False
        place = self._root
        for part in parts[:-1]:
            place /= part
            if place.is_symlink() or (place.exists() and not place.is_dir()):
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
