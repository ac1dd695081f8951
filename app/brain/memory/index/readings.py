"""The `readings` table: which files may have words, and how far the reading of each has come."""

from sqlite3 import Connection
from typing import NamedTuple

from brain.readers.faults import FileFault

RETRY_SECONDS, MAX_TRIES = 120, 4
_WAITING = "digest IS NULL AND is_picture <= :ocr"


class Waiting(NamedTuple):
    path: str
    stamp: int
    modified: float
    tries: int


class Missing(NamedTuple):
    """How many files have words that may not be in the index."""

    waiting: int = 0
    failed: int = 0


class Readings:
    def __init__(self, db: Connection, *, has_ocr: bool = True) -> None:
        """Without OCR, a picture is not waited for."""
        self._db, self._ocr = db, {"ocr": has_ocr}

    def add(self, path: str, stamp: int, modified: float, format: str) -> None:
        """Have a file read."""
        self._db.execute(
            "INSERT INTO readings (path, stamp, modified, is_picture) VALUES (?, ?, ?, ?)",
            [path, stamp, modified, format == "picture"],
        )

    def remove(self, path: str) -> None:
        self._db.execute("DELETE FROM readings WHERE path = ?", [path])

    def next_due(self, now: float, *, in_a_hurry: bool = False) -> Waiting | None:
        """Return the newest file that waits. In a hurry: one not yet tried, and pictures last."""
        row = self._db.execute(
            f"SELECT path, stamp, modified, tries FROM readings WHERE {_WAITING} AND"
            " (tries = 0 OR NOT :hurry"
            f" AND abs(:now - tried_at) >= {RETRY_SECONDS} * (tries - 1))"
            " ORDER BY is_picture AND :hurry, modified DESC LIMIT 1",
            self._ocr | {"now": now, "hurry": in_a_hurry},
        ).fetchone()
        return Waiting(*row) if row else None

    def start(self, file: Waiting, now: float) -> None:
        """Count a try before it is made, so that a file which ends the process is given up."""
        sql = "UPDATE readings SET tries = tries + 1, tried_at = ? WHERE path = ?"
        self._db.execute(sql, [now, file.path])

    def finish(self, file: Waiting, digest: str, fault: FileFault | None) -> bool:
        """Record the outcome, unless the file has changed meanwhile; return whether it was."""
        done = self._db.execute(
            "UPDATE readings SET digest = ?, fault = ? WHERE path = ? AND stamp = ? AND tries > 0",
            [digest, None if fault is FileFault.NO_TEXT else fault, file.path, file.stamp],
        )
        return bool(done.rowcount)

    def newest_waiting(self) -> float:
        """Return when the newest file that waits was changed, or 0."""
        sql = f"SELECT max(modified) FROM readings WHERE {_WAITING}"
        return self._db.execute(sql, self._ocr).fetchone()[0] or 0

    def missing(self) -> Missing:
        row = self._db.execute(
            f"SELECT (SELECT count(*) FROM readings WHERE {_WAITING}),"
            " (SELECT count(*) FROM readings WHERE fault IS NOT NULL)",
            self._ocr,
        ).fetchone()
        return Missing(*row)

    def faults(self) -> dict[str, FileFault]:
        rows = self._db.execute("SELECT path, fault FROM readings WHERE fault IS NOT NULL")
        return {path: FileFault(fault) for path, fault in rows}

    def digests(self) -> list[str]:
        return [d for (d,) in self._db.execute("SELECT digest FROM readings WHERE digest != ''")]
