"""Opens `state.db`, which is SQLite in WAL mode with numbered migrations, and runs SQL on it."""

import errno
import logging
import os
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from brain.clock import Clock
from brain.errors import SetupError
from brain.lock import locked
from brain.store import bell, salvage
from brain.store.bell import Bell, Listener

MIGRATIONS = Path(__file__).with_name("migrations")
# With less room than this, a commit may fail.
MIN_FREE_BYTES = 2**18
_DISK_FULL = "The disk is full. Free some space, and try again."
T = TypeVar("T")

log = logging.getLogger(__name__)


class _Replaced(sqlite3.DatabaseError):
    def __str__(self) -> str:
        return "it was damaged, and has just been replaced"


class _Connection(threading.local):
    """One thread's connection, and the bells that ring when its transaction commits."""

    db: sqlite3.Connection | None = None
    inode: int | None = None  # Of the file that it has open.

    def __init__(self) -> None:
        self.bells: set[Path] = set()


class Store:
    """Runs SQL for the modules that own the tables, and rings bells. Each thread may use it.

    Whoever finds the file damaged replaces it. The others go over to the new one by themselves.
    """

    def __init__(self, folder: Path, socket_dir: Path, clock: Clock) -> None:
        self.clock = clock
        self.path = folder / "state.db"
        self.socket_dir = socket_dir
        self._connection = _Connection()
        try:
            for private in (folder, socket_dir):
                _make_private(private)
            self.run("PRAGMA user_version")
        except (OSError, sqlite3.DatabaseError) as error:
            fix = _DISK_FULL if self.is_disk_full() else "Check RUNTIME_DIR."
            raise SetupError(f"Cannot open {self.path}: {error}. {fix}") from error

    def run(self, sql: str, *values: object) -> int:
        """Run a statement; return how many rows it changed."""
        return self.healing(lambda: self._db.execute(sql, values).rowcount)

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        return self.healing(lambda: self._db.execute(sql, values).fetchall())

    def row(self, sql: str, *values: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: object) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def healing(self, work: Callable[[], T]) -> T:
        """Call `work`, and once more if the file proves damaged and is replaced.

        Inside a transaction it raises instead, since all of that would have to be repeated.
        """
        was_in_transaction = self._in_transaction
        try:
            return work()
        except sqlite3.DatabaseError as error:
            if salvage.is_damage(error):
                self._replace()
            elif not isinstance(error, _Replaced):
                raise
            if was_in_transaction:
                raise _Replaced from error
        return work()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all or nothing. It may nest; never `await` or take the vault's lock in one."""
        if self._in_transaction:
            yield
            return
        connection = self._connection
        connection.bells.clear()
        self.run("BEGIN IMMEDIATE")
        with self._db:
            yield
        if self._is_replaced():
            raise _Replaced
        for path in connection.bells:
            bell.ring(path)

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Within a transaction, take back only this part of it if it raises."""
        db = self._db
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
        db = self._db
        db.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            db.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Make several reads see one state of the database. It holds up no writer."""
        db = self._db
        if db.in_transaction:
            yield
            return
        db.execute("BEGIN")
        with db:
            yield

    def ring(self, name: Bell, which: object = "") -> None:
        """Wake whoever listens to this bell, once the open transaction has committed."""
        if self._in_transaction:
            self._connection.bells.add(self._socket(name, which))
        else:
            bell.ring(self._socket(name, which))

    def listen(self, name: Bell, which: object = "") -> Listener:
        return Listener(self._socket(name, which), self.clock)

    def has_listener(self, name: Bell, which: object = "") -> bool:
        """Return whether the process that listens to this bell is up."""
        return bell.has_listener(self._socket(name, which))

    def verify(self) -> None:
        """Check the whole file, and replace it if it is damaged."""
        if self.value("PRAGMA integrity_check") != "ok":
            self._replace()

    def is_disk_full(self) -> bool:
        with suppress(OSError):
            return shutil.disk_usage(self.path.parent).free < MIN_FREE_BYTES
        return False

    def _socket(self, name: Bell, which: object) -> Path:
        return self.socket_dir / (f"{name}-{which}" if which else name)

    @property
    def _in_transaction(self) -> bool:
        return self._connection.db is not None and self._connection.db.in_transaction

    @property
    def _db(self) -> sqlite3.Connection:
        """This thread's connection, to the file that has the name now."""
        connection = self._connection
        if connection.db is None or (not self._in_transaction and self._is_replaced()):
            if connection.db:
                connection.db.close()
            connection.db = None
            with locked(self.path.parent):
                connection.inode = self._inode()
                connection.db = _open(self.path)
                connection.inode = self._inode()
            if threading.current_thread() is threading.main_thread():
                # Left open at exit, it would leave a log that the next command has to replay.
                weakref.finalize(self, connection.db.close)
        return connection.db

    def _inode(self) -> int | None:
        try:
            return os.stat(self.path).st_ino
        except FileNotFoundError:
            return None

    def _is_replaced(self) -> bool:
        """Return whether another file has taken the name. One that is only deleted stays in use."""
        if (inode := self._inode()) is None:
            with locked(self.path.parent):  # It may be being replaced right now.
                inode = self._inode()
        return inode not in (None, self._connection.inode)

    def _replace(self) -> None:
        """Set the damaged file aside, and make a new one with what can be read of it."""
        with locked(self.path.parent):
            if self._inode() != self._connection.inode:
                return
            copy = salvage.set_aside(self.path)
            with closing(_connect(self.path)) as new:
                salvage.salvage(copy, new, partial(_migrate, new))
                _migrate(new)
        log.warning(
            "state.db was damaged, and is set aside as %s. What could be read of it is kept. "
            "Check `brain jobs list`, and if anything is missing, restore state.db from a backup.",
            copy,
        )


def explain(error: Exception) -> str | None:
    """Return the cause and the fix for an error of the disk or the database; None for others."""
    is_full = getattr(error, "sqlite_errorname", "") == "SQLITE_FULL"
    if is_full or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return _DISK_FULL
    if isinstance(error, sqlite3.DatabaseError):
        return f"Cannot use state.db: {error}. Try again, or run `brain doctor`."
    return None


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    return db


def _open(path: Path) -> sqlite3.Connection:
    """Connect and migrate, with the folder's lock held."""
    salvage.check_not_empty(path)
    db = _connect(path)
    try:
        # FULL, because Telegram forgets a message as soon as we say that we have it.
        db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        if _migrate(db) > len(_scripts()):
            raise SetupError(f"{path} is from a newer Second Brain. Install that again.")
    except BaseException:
        db.close()
        raise
    return db


def _scripts() -> list[Path]:
    return sorted(MIGRATIONS.glob("*.sql"))


def _migrate(db: sqlite3.Connection, target: int | None = None) -> int:
    """Bring a database up to a version, by default the newest; return the version that it had."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    for number, script in enumerate(_scripts()[version:target], version + 1):
        db.executescript(
            "PRAGMA journal_mode = WAL;"
            f"BEGIN IMMEDIATE; {script.read_text()}; PRAGMA user_version = {number}; COMMIT"
        )
    return version


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Another user's files in here, even root's, would lock the units out.
    if folder.lstat().st_uid != os.geteuid():
        raise PermissionError(f"{folder} belongs to another user")
    folder.chmod(0o700)
