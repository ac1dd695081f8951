"""Sets a damaged `state.db` aside, and copies what can still be read of it into a new one."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

# Where the count of a table's rows is lost, it is taken to have reached this.
ASSUMED_LAST_ID = 100_000


class _Emptied(sqlite3.DatabaseError):
    sqlite_errorname = "SQLITE_CORRUPT"


def check_not_empty(path: Path) -> None:
    """Raise for a file that has been cut to nothing, which SQLite would take for a new one."""
    if path.exists() and not path.stat().st_size:
        raise _Emptied("the file is empty")


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def damaged_copies(path: Path) -> list[Path]:
    """Return the files that were set aside, and that the owner has not deleted yet."""
    return sorted(path.parent.glob(f"{path.stem}-damaged-*{path.suffix}"))


def set_aside(path: Path) -> Path:
    """Rename a database and its log; return its new name."""
    names = (path.with_stem(f"{path.stem}-damaged-{number}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{copy}{suffix}")
    return copy


def salvage(damaged: Path, new: sqlite3.Connection, migrate_to: Callable[[int], object]) -> None:
    """Copy every readable row into an empty database, at the damaged one's version."""
    with closing(sqlite3.connect(f"{damaged.absolute().as_uri()}?mode=ro", uri=True)) as old:
        try:
            # This also makes SQLite put up with a file that is cut short.
            old.execute("PRAGMA writable_schema = ON")
            (version,) = old.execute("PRAGMA user_version").fetchone()
            old.execute("SELECT * FROM sqlite_schema").fetchall()
        except sqlite3.Error:
            return
        if version < 1:
            return
        migrate_to(version)
        new.execute("PRAGMA foreign_keys = OFF")
        with new:
            new.execute("BEGIN")
            _copy_tables(old, new)
            for table, row, *_ in new.execute("PRAGMA foreign_key_check").fetchall():
                new.execute(f"DELETE FROM {table} WHERE rowid = ?", [row])
        new.execute("PRAGMA foreign_keys = ON")


def _copy_tables(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    tables = [name for (name,) in new.execute(sql).fetchall()]
    last_ids = dict.fromkeys(tables, ASSUMED_LAST_ID)
    with suppress(sqlite3.Error):
        last_ids = dict(old.execute("SELECT name, seq FROM sqlite_sequence").fetchall())
    # No id is given out twice: buttons, the journal and the owner still know the lost rows by it.
    new.execute("DELETE FROM sqlite_sequence")
    new.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", last_ids.items())
    for table in tables:
        for row in _readable_rows(old, table, last_ids.get(table, ASSUMED_LAST_ID)):
            with suppress(sqlite3.IntegrityError):
                new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _readable_rows(db: sqlite3.Connection, table: str, last_id: int) -> Iterator[Sequence[object]]:
    """Yield the rows of a table that can be read, some of them more than once."""
    with suppress(sqlite3.Error):
        yield from db.execute(f"SELECT * FROM {table} NOT INDEXED")
        return
    spans = [(1, last_id)]
    while spans:
        first, last = span = spans.pop()
        try:
            yield from db.execute(f"SELECT * FROM {table} WHERE rowid BETWEEN ? AND ?", span)
        except sqlite3.Error as error:
            # Halving the span finds the rows on either side of a bad page.
            if first < last and is_damage(error):
                middle = (first + last) // 2
                spans += [(first, middle), (middle + 1, last)]
