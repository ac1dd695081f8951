"""Saves state.db before an upgrade, and decides whether it may be put back."""

import os
from pathlib import Path

from ansible.module_utils.brain_systemd import Unhealthy, run

MESSAGES = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'inbox'"


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.saved = path.with_name("before-upgrade.db")

    def version(self, file: Path) -> int:
        return int(self._sql(file, "PRAGMA user_version")) if file.exists() else 0

    def save(self) -> None:
        self.saved.unlink(missing_ok=True)
        if self.path.exists():
            self.copy(self.path, self.saved)

    def put_back(self) -> None:
        """Undo a migration. Without one, the old release can use the database as it is."""
        if not self.saved.exists() or self.version(self.path) == self.version(self.saved):
            return
        if int(self._sql(self.path, MESSAGES)) > int(self._sql(self.saved, MESSAGES)):
            raise Unhealthy("It has migrated the database and taken messages, which would be lost.")
        self.copy(self.saved, self.path)

    def copy(self, source: Path, target: Path) -> None:
        self._sql(source, f".backup '{target}'")

    def _sql(self, file: Path, command: str) -> str:
        """Run as the folder's owner: a file of root's beside it would lock the services out."""
        owner = file.parent.stat()
        become = {"user": owner.st_uid, "group": owner.st_gid} if os.getuid() == 0 else {}
        options = ["-init", os.devnull, "-batch", "-cmd", ".timeout 30000"]
        return run("sqlite3", *options, str(file), command, umask=0o027, **become)
