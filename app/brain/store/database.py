"""`state.db`: SQLite in WAL mode, with numbered migrations."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from brain.errors import SetupError
from brain.settings import Settings
from brain.store import bell
from brain.store.lock import locked

MIGRATIONS = Path(__file__).with_name("migrations")


class _Session(threading.local):
    """One thread's connection, and the bells that ring when its transaction commits."""

    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path, timeout=30, isolation_level=None)
        self.db.row_factory = sqlite3.Row
        # FULL, because Telegram forgets a message as soon as we say that we have it.
        self.db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        self.bells: set[str] = set()


class Store:
    def __init__(self, folder: Path, socket_dir: Path) -> None:
        self.path = folder / "state.db"
        self.socket_dir = socket_dir
        try:
            for private in (folder, socket_dir):
                _make_private(private)
            self._session = _Session(self.path)
            self._migrate()
        except (OSError, sqlite3.DatabaseError) as error:
            raise SetupError(f"Cannot open {self.path}: {error}. Check RUNTIME_DIR.") from error

    @classmethod
    def open(cls, settings: Settings) -> "Store":
        return cls(settings.runtime_dir, settings.socket_dir)

    def run(self, sql: str, *values: object) -> int:
        """Run a statement; return how many rows it changed."""
        return self._session.db.execute(sql, values).rowcount

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        return self._session.db.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def get(self, table: str, row_id: int) -> sqlite3.Row:
        """A row that is known to exist."""
        return self.rows(f"SELECT * FROM {table} WHERE rowid = ?", row_id)[0]

    def value(self, sql: str, *values: object) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def insert(self, table: str, **columns: object) -> int:
        marks = ", ".join("?" * len(columns))
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks}) RETURNING rowid"
        return int(self.value(sql, *columns.values()))

    def update(self, table: str, row_id: int, **columns: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.run(f"UPDATE {table} SET {changes} WHERE rowid = ?", *columns.values(), row_id)

    def recall(self, name: str, default: Any = None) -> Any:
        """A small fact that outlives a restart, such as the id of the conversation."""
        stored = self.value("SELECT value FROM facts WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def remember(self, name: str, value: object) -> None:
        if value is None:
            self.run("DELETE FROM facts WHERE name = ?", name)
        else:
            self.run("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. It may nest; never `await` or take the vault's lock inside one."""
        session = self._session
        if session.db.in_transaction:
            yield
            return
        session.bells.clear()
        session.db.execute("BEGIN IMMEDIATE")
        with session.db:
            yield
        for name in session.bells:
            self.ring(name)

    def ring(self, name: str) -> None:
        """Wake whoever listens to this bell, once the open transaction has committed."""
        if self._session.db.in_transaction:
            self._session.bells.add(name)
        else:
            bell.ring(self.socket_dir / name)

    def _migrate(self) -> None:
        scripts = sorted(MIGRATIONS.glob("*.sql"))
        if self.value("PRAGMA user_version") == len(scripts):
            return
        with locked(self.path.parent):
            version = self.value("PRAGMA user_version")
            if version > len(scripts):
                raise SetupError(f"{self.path} is from a newer Second Brain. Install that again.")
            self.run("PRAGMA journal_mode = WAL")
            for number, script in enumerate(scripts[version:], version + 1):
                self._session.db.executescript(
                    f"BEGIN IMMEDIATE; {script.read_text()}; PRAGMA user_version = {number}; COMMIT"
                )


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Another user's files in here, even root's, would lock the units out.
    if folder.lstat().st_uid != os.geteuid():
        raise PermissionError(f"{folder} belongs to another user")
    folder.chmod(0o700)
