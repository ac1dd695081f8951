"""`state.db`: SQLite in WAL mode, with numbered migrations."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from brain.clock import Clock
from brain.errors import SetupError
from brain.store import bell
from brain.store.bell import Bell, Listener
from brain.store.lock import locked

MIGRATIONS = Path(__file__).with_name("migrations")


class _Connection(threading.local):
    """One thread's connection, and the bells that ring when its transaction commits."""

    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path, timeout=30, isolation_level=None)
        self.db.row_factory = sqlite3.Row
        # FULL, because Telegram forgets a message as soon as we say that we have it.
        self.db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        self.bells: set[Path] = set()


class Store:
    """Runs SQL for the modules that own the tables, and rings bells. Each thread may use it."""

    def __init__(self, folder: Path, socket_dir: Path, clock: Clock) -> None:
        self.clock = clock
        self.path = folder / "state.db"
        self.socket_dir = socket_dir
        try:
            for private in (folder, socket_dir):
                _make_private(private)
            self._connection = _Connection(self.path)
            self._migrate()
        except (OSError, sqlite3.DatabaseError) as error:
            raise SetupError(f"Cannot open {self.path}: {error}. Check RUNTIME_DIR.") from error

    def run(self, sql: str, *values: object) -> int:
        """Run a statement; return how many rows it changed."""
        return self._connection.db.execute(sql, values).rowcount

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        return self._connection.db.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: object) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all or nothing. It may nest; never `await` or take the vault's lock in one."""
        connection = self._connection
        if connection.db.in_transaction:
            yield
            return
        connection.bells.clear()
        connection.db.execute("BEGIN IMMEDIATE")
        with connection.db:
            yield
        for path in connection.bells:
            bell.ring(path)

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Within a transaction, take back only this part of it if it raises."""
        db = self._connection.db
        db.execute("SAVEPOINT part")
        try:
            yield
        except BaseException:
            if db.in_transaction:  # A full disk ends the whole transaction.
                db.execute("ROLLBACK TO part")
            raise
        db.execute("RELEASE part")

    @contextmanager
    def dry_run(self) -> Iterator[None]:
        """Run a transaction and roll it back, to learn what it would do."""
        db = self._connection.db
        db.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            db.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Have several reads see one state of the database. It holds up no writer."""
        db = self._connection.db
        if db.in_transaction:
            yield
            return
        db.execute("BEGIN")
        with db:
            yield

    def ring(self, name: Bell, which: object = "") -> None:
        """Wake whoever listens to this bell, once the open transaction has committed."""
        if self._connection.db.in_transaction:
            self._connection.bells.add(self._socket(name, which))
        else:
            bell.ring(self._socket(name, which))

    def listen(self, name: Bell, which: object = "") -> Listener:
        return Listener(self._socket(name, which), self.clock)

    def has_listener(self, name: Bell, which: object = "") -> bool:
        """Whether the process that listens to this bell is up."""
        return bell.has_listener(self._socket(name, which))

    def is_sound(self) -> bool:
        return bool(self.value("PRAGMA integrity_check") == "ok")

    def _socket(self, name: Bell, which: object) -> Path:
        return self.socket_dir / (f"{name}-{which}" if which else name)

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
                self._connection.db.executescript(
                    f"BEGIN IMMEDIATE; {script.read_text()}; PRAGMA user_version = {number}; COMMIT"
                )


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Another user's files in here, even root's, would lock the units out.
    if folder.lstat().st_uid != os.geteuid():
        raise PermissionError(f"{folder} belongs to another user")
    folder.chmod(0o700)
