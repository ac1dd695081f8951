"""Finds the other places that would still have the notes if the server were lost.

Naming a place in the inventory does not put the notes there. It counts only once they have arrived.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from brain.routines.chat_copy import syncthing
from brain.settings import Settings
from brain.store import Store
from brain.sync.status import STATUS

# The backup's script leaves these in the state folder. The first says "local" or "remote".
BACKUP_OK, BACKUP_FAILED = "backup.ok", "backup.failed"


class Copy(NamedTuple):
    place: str
    at: float | None  # When it last had all the notes. None if it never did, or is failing.

    def is_newer_than(self, time: float) -> bool:
        return self.at is not None and self.at > time


def other_copies(settings: Settings, store: Store) -> Iterator[Copy]:
    stamp = settings.runtime_dir / BACKUP_OK
    if stamp.exists() and stamp.read_text().strip() == "remote":
        has_failed = stamp.with_name(BACKUP_FAILED).exists()
        yield Copy("`backup_repository`", None if has_failed else stamp.stat().st_mtime)
    # A remote that is a folder is on this server.
    if re.match(r"(?!file:)[^/]+:", settings.vault_git_remote or ""):
        sync = STATUS.get(store)
        yield Copy("git", sync.at if sync and not sync.error else None)
    if (config := settings.settings_dir / "syncthing.xml").exists():
        for name, at in syncthing.devices(config, store.clock.now()).items():
            yield Copy(f"Syncthing ({name})", at)
