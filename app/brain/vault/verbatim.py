"""The writer for files that come from elsewhere: from a git remote, or from an imported vault.

These may be hidden, binary, large or oddly named, and each name is taken exactly as it is spelt.
"""

import os
import stat
from collections.abc import Container
from contextlib import suppress
from itertools import count
from pathlib import Path

from brain.store import Store
from brain.vault import disk
from brain.vault.diff.fingerprint import Fingerprint
from brain.vault.errors import VaultError
from brain.vault.journal import Action, Author, Change
from brain.vault.layout import TRASH, Vault
from brain.vault.names import collision_key, numbered
from brain.vault.writer import Overtaken, Writer

MAX_NAME_BYTES = 255
# The journal holds the content of no larger file.
MAX_JOURNALLED_BYTES = 2 * 2**20
# Flushing each file would be most of the time that a whole vault takes to arrive.
FLUSHED_SINGLY = 200


class VerbatimVault(Vault):
    """Finds files by their exact names, and never through a symlink, which could lead anywhere."""

    def locate(self, path: str) -> str:
        if not self.is_reachable(path):
            raise VaultError(f"{path} is behind a symlink or a file, or has no possible name.")
        return path

    def read_bytes(self, path: str) -> bytes | None:
        file = f"{self.root}/{path}"
        if os.path.isfile(file) and not os.path.islink(file) and self.is_reachable(path):
            return Path(file).read_bytes()
        return None

    def is_reachable(self, path: str) -> bool:
        """Return whether only real folders, or none yet, lie on the way to this path."""
        parts = path.split("/")
        if ".." in parts or any(len(os.fsencode(part)) > MAX_NAME_BYTES for part in parts):
            return False
        with suppress(FileNotFoundError):
            for depth in range(1, len(parts)):
                if not stat.S_ISDIR(os.lstat("/".join([str(self.root), *parts[:depth]])).st_mode):
                    return False
        return True

    def is_free(self, path: str) -> bool:
        return self.is_reachable(path) and not os.path.lexists(f"{self.root}/{path}")

    def free_name(self, path: str, taken: Container[str] = ()) -> str:
        """Return this name or one like it, in the nearest folder that can be written."""
        while not self.is_reachable(path) and "/" in path:
            folder, _, name = path.rpartition("/")
            path = os.path.join(os.path.dirname(folder), name)
        names = (numbered(path, number) for number in count(1))
        return next(
            n for n in names if self.is_free(n) and collision_key(os.path.basename(n)) not in taken
        )


class VerbatimWriter(Writer):
    """Writes any file under any name, straight to the disk. Call `flush` when all are written."""

    vault: VerbatimVault

    def __init__(self, vault: Vault, store: Store, changeset: str, author: Author) -> None:
        super().__init__(VerbatimVault(vault.root), store, changeset, author)
        self.store = store
        self._created = 0
        self._unflushed: list[Change] = []

    def put(self, path: str, content: bytes, expected: bytes | None) -> bool:
        """Write a file, with the lock held; return False if it no longer holds `expected`.

        What the journal cannot hold is not overwritten. It goes to the trash, where undo finds it.
        """
        if expected is not None and not (_is_text(expected) and _is_text(content)):
            if self.vault.read_bytes(path) != expected:
                return False
            self.trash(path)
            expected = None
        self._created += expected is None
        if expected is not None:
            change = Change(Action.EDIT, path, expected, content)
        elif self._created > FLUSHED_SINGLY:
            return self._create_unflushed(path, content)
        elif _is_text(content):
            change = Change(Action.CREATE, path, after=content)
        else:
            change = Change(Action.COPY, path, fingerprint=Fingerprint.of(content))
        with suppress(Overtaken):
            self._swap(self._allowed(path), content, [change], expected)
            return True
        return False

    def flush(self) -> None:
        """Make the files that came in bulk durable, and journal them."""
        if self._unflushed:
            os.sync()
            with self.store.transaction():
                for change in self._unflushed:
                    self.journal.record(self.changeset, self.author, change)
            self._unflushed.clear()

    def _create_unflushed(self, path: str, content: bytes) -> bool:
        """Make a file now and journal it later. It replaces nothing, so a crash loses nothing."""
        if is_free := self.vault.is_free(path):
            disk.place_unflushed(f"{self.vault.root}/{path}", content, f"{self._temporary}.tmp")
            self._unflushed.append(Change(Action.COPY, path, fingerprint=Fingerprint.of(content)))
        return is_free

    def _relocate(self, action: Action, path: str, target: str) -> str:
        """Move a file, and remove the folders that this leaves empty, as git does."""
        super()._relocate(action, path, target)
        with suppress(OSError):
            for folder in Path(path).parents[:-1]:
                (self.vault.root / folder).rmdir()
        return target

    def _place_in_trash(self, path: str) -> str:
        return self.vault.free_name(f"{TRASH}/{path}")

    def _allowed(self, path: str) -> str:
        return self.vault.locate(path)

    def _vacant(self, path: str, moving: str | None = None) -> str:
        if not self.can_take(path, moving):
            raise VaultError(f"{path} already exists.")
        return path

    def can_take(self, path: str, moving: str | None) -> bool:
        """Return whether the name is free or, on a disk that ignores case, that file's own."""
        vault = self.vault
        if vault.is_free(path):
            return True
        is_respelt = (
            moving
            and collision_key(moving) == collision_key(path)
            and vault.read_bytes(path) is not None
        )
        return bool(is_respelt and (vault.root / path).samefile(f"{vault.root}/{moving}"))


def _is_text(content: bytes) -> bool:
    """Return whether this is UTF-8, and small enough for the journal."""
    with suppress(UnicodeDecodeError):
        return len(content) <= MAX_JOURNALLED_BYTES and "\0" not in content.decode()
    return False
