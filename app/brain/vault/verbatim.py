"""The writer for files that come from elsewhere: from a git remote, or from an imported vault.

These may be hidden, binary, large or oddly named, and each name is taken exactly as it is spelt.
"""

import os
import stat
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from brain.errors import Translatable
from brain.store import Store
from brain.text import encodable
from brain.vault import disk
from brain.vault.diff.fingerprint import Fingerprint
from brain.vault.errors import VaultError
from brain.vault.journal import Action, Author, Change, Journal
from brain.vault.layout import TRASH, Vault
from brain.vault.names import collision_key, numbered
from brain.vault.writer import Overtaken, Writer

MAX_NAME_BYTES = 255
# The journal holds the content of no larger file.
MAX_JOURNALLED_BYTES = 2 * 2**20
# Flushing each file would be most of the time that a whole vault takes to arrive.
FLUSHED_SINGLY = 200
MAX_LOCK_SECONDS = 0.05
T = TypeVar("T")


class VerbatimVault(Vault):
    """Finds files by their exact names, and never through a symlink, which could lead anywhere."""

    def locate(self, path: str) -> str:
        if not self.is_reachable(path):
            raise VaultError(
                Translatable(
                    "{path} is behind a symlink or a file, or has no possible name.", path=path
                )
            )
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


class _Journal(Journal):
    """Leaves out a file whose name is not UTF-8, which neither SQLite nor Obsidian can take."""

    def record(
        self, changeset: str, author: Author, change: Change, pending: Path | str | None = None
    ) -> None:
        if _has_valid_names(change):
            super().record(changeset, author, change, pending)

    @contextmanager
    def recording(
        self, changeset: str, author: Author, changes: Sequence[Change], renamed: Path
    ) -> Iterator[None]:
        is_valid = all(map(_has_valid_names, changes))
        with super().recording(changeset, author, changes, renamed) if is_valid else nullcontext():
            yield


class VerbatimWriter(Writer):
    """Writes any file under any name, straight to the disk. Call `flush` when all are written."""

    vault: VerbatimVault

    def __init__(self, vault: Vault, store: Store, changeset: str, author: Author) -> None:
        super().__init__(VerbatimVault(vault.root), store, changeset, author)
        self.journal = _Journal(store)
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
            change = _copy(path, content)
        with suppress(Overtaken):
            self._swap(self._allowed(path), content, [change], expected)
            return True
        return False

    def for_each(self, items: Iterable[T], action: Callable[[T], object]) -> None:
        """Run `action` on each item with the lock held, and let other writers in now and then.

        To take the lock for each of a vault's files would cost more than to write them.
        """
        rest = iter(items)
        for first in rest:
            with self.lock():
                until = time.monotonic() + MAX_LOCK_SECONDS
                for item in chain([first], rest):
                    action(item)
                    if time.monotonic() > until:
                        break

    def flush(self) -> None:
        """Make the files that came in bulk durable, and journal them."""
        if self._unflushed:
            os.sync()
            with self._store.transaction():
                for change in self._unflushed:
                    self.journal.record(self.changeset, self.author, change)
            self._unflushed.clear()

    def _create_unflushed(self, path: str, content: bytes) -> bool:
        """Make a file now and journal it later. It replaces nothing, so a crash loses nothing."""
        if is_free := self.vault.is_free(path):
            disk.place_unflushed(f"{self.vault.root}/{path}", content, f"{self._temporary}.tmp")
            self._unflushed.append(_copy(path, content))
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
            raise VaultError(Translatable("{path} already exists.", path=path))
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


def _copy(path: str, content: bytes) -> Change:
    """Return the change for a new file. It needs no samples: undo takes it only if unchanged."""
    return Change(Action.COPY, path, fingerprint=Fingerprint.of(content, count=0))


def _has_valid_names(change: Change) -> bool:
    return encodable(names := f"{change.path}{change.target}") == names


def _is_text(content: bytes) -> bool:
    """Return whether this is UTF-8, and small enough for the journal."""
    with suppress(UnicodeDecodeError):
        return len(content) <= MAX_JOURNALLED_BYTES and "\0" not in content.decode()
    return False
