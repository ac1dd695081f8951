"""`index.db`: kept current with the vault, and rebuilt when it is damaged or out of date."""

import logging
import os
import re
import sqlite3
import sys
import threading
import unicodedata
import weakref
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from sqlite3 import Connection, Row
from typing import NamedTuple, TypeVar

from brain.errors import BrainError, Translatable
from brain.lock import locked
from brain.memory.index import scan
from brain.memory.index.readings import Missing, Readings
from brain.store import Store
from brain.vault import presence
from brain.vault.errors import VaultAway
from brain.vault.layout import Vault
from brain.vault.names import is_note

# Raise it with any change to a note's rows or terms, or to the kinds of file that are read.
FORMAT = 24
TABLES = Path(__file__).with_name("index.sql")
# To index an empty note takes as long as this many bytes of text do.
FILE_WEIGHT = 2000
_NOT_DAMAGE = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "READONLY", "NOMEM", "PERM")
_WORD_LIBRARY = re.compile(r"(anyascii|pystemmer|regex)-.*-info", re.IGNORECASE)
T = TypeVar("T")
log = logging.getLogger(__name__)


class Changes(NamedTuple):
    stale: dict[str, int]  # New and changed files, with their stamps.
    gone: list[str]


def is_damage(error: Exception) -> bool:
    return not any(word in getattr(error, "sqlite_errorname", "") for word in _NOT_DAMAGE)


@cache
def _word_libraries() -> tuple[str, ...]:
    """Name the releases that turn words into terms. To import them and ask would be slow.

    Deleting a row takes the very terms that were put in, so a new release needs a new index.
    """
    folders = [folder for folder in sys.path if folder.endswith("-packages")]
    names = (name for folder in filter(os.path.isdir, folders) for name in os.listdir(folder))
    return (unicodedata.unidata_version, *sorted(filter(_WORD_LIBRARY.fullmatch, names)))


class Index:
    """Reads and refreshes the index. A process needs only one, and its threads take turns."""

    def __init__(
        self, vault: Vault, store: Store, embeddings: str = "off", ocr_languages: str = "off"
    ) -> None:
        self.vault, self.store, self.clock = vault, store, store.clock
        self.embeddings = embeddings  # A model's name, or "off".
        self.ocr_languages = ocr_languages  # Or "off".
        self.on_unread: Callable[[], object] = lambda: None  # Told when a file waits to be read.
        self.folder = store.path.parent
        self.path = self.folder / "index.db"
        self._lock_file = self.path.with_suffix(".lock")
        self._threads = threading.RLock()
        self._db: Connection | None = None
        self._identity = (0, 0)
        self._folder: tuple[int, int, int] | None = None  # The vault's, when it was last there.
        self.generation = 0  # Rises whenever this process changes the index.
        self._watch: scan.Watch | None = None
        self._early: scan.EarlyScan | None = None
        self._suspects: set[str] | None = None  # Paths that may have changed; None for all.

    def start_from(self, early: scan.EarlyScan) -> None:
        """Let the next refresh use a scan that is already under way."""
        if early.root == self.vault.root:
            self._early = early

    def watch(self) -> None:
        """Watch the vault, so that later refreshes look only at the files that change."""
        with self._threads, suppress(ImportError, OSError, AttributeError):  # Not Linux.
            self._watch = self._watch or scan.Watch(self.vault.root)

    def read(self, reader: Callable[[Connection], T], *, refresh: bool = True) -> T:
        """Call `reader` on one state of the index, by default that of the vault as it is now."""

        def work(db: Connection) -> T:
            if db.in_transaction:  # A read within another sees the same state.
                return reader(db)
            if refresh:
                self._refresh(db)
            with db:
                db.execute("BEGIN")
                return reader(db)

        return self._healing(work)

    def write(self, writer: Callable[[Connection], T]) -> T:
        """Call `writer` in a transaction, between refreshes."""

        def work(db: Connection) -> T:
            with locked(self._lock_file), db:
                db.execute("BEGIN IMMEDIATE")
                return writer(db)

        return self._healing(work)

    def readings(self, db: Connection) -> Readings:
        return Readings(db, has_ocr=self.ocr_languages != "off")

    def state(self) -> tuple[object, ...]:
        """Refresh, and return a value that differs once any process has changed the index."""
        others = self.rows("PRAGMA data_version")[0][0]
        return self._identity, id(self._db), self.generation, others

    def missing_words(self) -> Missing:
        return self.read(lambda db: self.readings(db).missing(), refresh=False)

    def rows(self, sql: str, *values: object, refresh: bool = True) -> list[Row]:
        return self.read(lambda db: db.execute(sql, values).fetchall(), refresh=refresh)

    def refresh(self) -> Changes:
        return self._healing(self._refresh)

    def refresh_quickly(self, max_bytes: int, *, patient: bool = False) -> bool:
        """Refresh, unless that means much reading or waiting for another process.

        A `patient` caller has the time to look at every file.
        """

        def work(db: Connection) -> bool:
            if not patient and len(self._suspects or ()) * FILE_WEIGHT > max_bytes:
                return False
            with suppress(BlockingIOError), locked(self._lock_file, wait=False):
                changes = self._changes(db, patient)
                if self._weight(changes, max_bytes) <= max_bytes:
                    self._apply(db, changes)
                    return True
            return False

        return self._healing(work)

    def pending(self) -> Changes:
        """Return what a refresh would do."""
        return self._healing(self._changes)

    def discard(self) -> None:
        self._lock_file.touch()
        with self._threads, locked(self._lock_file):
            self._remove()

    def _healing(self, work: Callable[[Connection], T]) -> T:
        with self._threads:
            try:
                try:
                    return work(self._connection())
                except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                    if not is_damage(error):
                        raise
                    log.warning("the index is damaged, and is being rebuilt")
                    self.discard()
                    return work(self._connection())
            except sqlite3.DatabaseError as error:
                raise BrainError(
                    Translatable("Cannot use {path}: {reason}.", path=self.path, reason=error)
                ) from error

    def _connection(self) -> Connection:
        self._require_vault()
        # Besides the notes themselves, these decide what their rows hold.
        settings = self.vault.settings
        inputs = (
            FORMAT,
            _word_libraries(),
            self.vault.root,
            settings.template_folders,
            settings.daily_folder,
            settings.daily_format,
            settings.tasks,
        )
        version = zlib.crc32(repr(inputs).encode()) >> 1 or 1
        if self._db is None or self._identity != (self._inode(), version):
            self._lock_file.touch()
            db = self._open()
            if db.execute("PRAGMA user_version").fetchone()[0] != version:
                with locked(self._lock_file):
                    if self._open().execute("PRAGMA user_version").fetchone()[0] != version:
                        self._remove()
                        self._open().executescript(
                            "PRAGMA page_size = 8192;"
                            f"PRAGMA journal_mode = WAL; BEGIN; {TABLES.read_text()}"
                            f"PRAGMA user_version = {version}; COMMIT"
                        )
            self._identity = (self._inode(), version)
        assert self._db
        return self._db

    def _require_vault(self) -> None:
        """Raise unless the vault is there. A folder that has not changed since it passed is."""
        root, folder = self.vault.root, None
        with suppress(OSError):
            status = root.stat()
            folder = (status.st_dev, status.st_ino, scan.settled_stamp(status))
        if folder and folder == self._folder and folder[-1] != scan.UNSETTLED:
            return
        try:
            presence.require(root, self.store)
        except VaultAway:
            self._close()  # It may come back as another folder, which is not being watched.
            raise
        if not root.is_dir():
            raise BrainError(
                Translatable("There is no vault at {root}. Check VAULT_PATH.", root=root)
            )
        self._folder = folder

    def _open(self) -> Connection:
        self._close()
        self._db = sqlite3.connect(
            self.path, timeout=30, isolation_level=None, check_same_thread=False
        )
        # Left open at exit, it would leave a log that every later command has to replay.
        self._close_db = weakref.finalize(self, self._db.close)
        self._db.row_factory = Row
        self._db.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000;"
            "PRAGMA journal_size_limit = 8000000"
        )
        return self._db

    def _close(self) -> None:
        if self._db:
            self._close_db()
        self._db, self._suspects = None, None

    def _remove(self) -> None:
        self._close()
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _inode(self) -> int:
        try:
            return os.stat(self.path).st_ino
        except FileNotFoundError:
            return 0

    def _refresh(self, db: Connection) -> Changes:
        with locked(self._lock_file):
            changes = self._changes(db)
            self._apply(db, changes)
            return changes

    def _changes(self, db: Connection, patient: bool = True) -> Changes:
        root, watch = self.vault.root, self._watch
        changed = watch.changed() if watch else None
        if changed is None or self._suspects is None or (patient and watch and watch.due):
            self._suspects = None
            cursor = db.cursor()
            cursor.row_factory = None
            known = dict(cursor.execute("SELECT path, stamp FROM notes"))
            found = watch.scan() if watch else self._scan(known)
        else:
            self._suspects |= changed
            found = scan.look_at(root, self._suspects)
            query = "SELECT path, stamp FROM notes WHERE path = ?"
            known = dict(row for path in self._suspects for row in db.execute(query, [path]))
        if found == known:
            self._suspects = set()
            return Changes({}, [])
        stale = {path: stamp for path, stamp in found.items() if known.get(path) != stamp}
        gone = list(known.keys() - found.keys())
        self._suspects = {*stale, *gone}
        return Changes(stale, gone)

    def _scan(self, known: dict[str, int]) -> dict[str, int]:
        early, self._early = self._early, None
        if not early:
            return scan.scan(self.vault.root)
        found = early.result()
        # Another process may have indexed a file that was made since.
        found |= scan.look_at(early.root, known.keys() - found.keys())
        return found

    def _weight(self, changes: Changes, enough: int) -> int:
        """Estimate the bytes to read. Each file counts for some, however small it is."""
        weight = FILE_WEIGHT * (len(changes.stale) + len(changes.gone))
        if weight > enough:
            return weight
        for path in filter(is_note, changes.stale):
            with suppress(OSError):
                weight += os.lstat(self.vault.root / path).st_size
        return weight

    def _apply(self, db: Connection, changes: Changes) -> None:
        if changes.stale or changes.gone:
            from brain.memory.index.writing.update import update  # The parser is slow to import.

            self.generation += 1
            if update(db, self.vault, self.store, changes.stale, changes.gone):
                self.on_unread()
        self._suspects = set()
