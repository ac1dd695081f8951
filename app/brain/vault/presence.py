"""Notices a vault that is unmounted, renamed or away, so that nothing is written in its place.

The vault is known by its folder's inode and the names at its top. No marker is kept in it.
"""

import os
import sqlite3
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from brain.errors import Translatable
from brain.store import Store
from brain.store.facts import Fact
from brain.vault.errors import VaultAway

MAX_NAMES = 50


class _Folder(BaseModel, frozen=True, defer_build=True):
    inode: tuple[int, int]  # With its device.
    names: list[str]


_KNOWN = Fact[_Folder | None]("vault:at {}", None)


def require(root: Path, store: Store, *, may_be_empty: bool = False) -> None:
    """Raise `VaultAway` unless the folder is the vault that was last seen there, or a copy of it.

    `may_be_empty` lets the very same folder pass with nothing in it, for sync to fill it again.
    """
    found, fact = _look(root), _KNOWN.of(str(root))
    if (known := fact.get(store)) is None or found == known:
        return
    if found and found.inode == known.inode:
        is_here = may_be_empty or bool(found.names)
    else:
        is_here = 2 * sum(os.path.lexists(root / name) for name in known.names) > len(known.names)
    if not is_here:
        raise VaultAway(
            Translatable(
                "The vault is not at {root}. Mount it or move it back, and all goes on by "
                "itself. To start afresh with what is there now, run `brain adopt`.",
                root=root,
            )
        )


def is_away(root: Path, store: Store, *, may_be_empty: bool = False) -> bool:
    try:
        require(root, store, may_be_empty=may_be_empty)
    except VaultAway:
        return True
    return False


def remember(root: Path, store: Store) -> None:
    """Record the folder as the vault. Call it only once `require` has passed."""
    found, fact = _look(root), _KNOWN.of(str(root))
    if found and found.names and found != fact.get(store):
        with suppress(sqlite3.OperationalError):  # A full disk must not stop search or the doctor.
            fact.set(store, found)


def forget(root: Path, store: Store) -> None:
    _KNOWN.of(str(root)).clear(store)


def _look(root: Path) -> _Folder | None:
    try:
        status = root.stat()
        with os.scandir(root) as files:
            names = (f.name for f in files if not f.name.startswith((".brain-", "lost+found")))
            first = sorted(islice(names, MAX_NAMES))
    except OSError:
        return None
    return _Folder(inode=(status.st_dev, status.st_ino), names=first)
