"""`texts.db`: the words of each file that was read, by its content.

It outlives `index.db`, so a file is read once, however it is renamed or the index rebuilt.
"""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from brain.errors import BrainError, Translatable
from brain.memory.index.columns import AMONG
from brain.memory.index.database import is_damage
from brain.readers.formats import Page


class TextCache:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "texts.db"

    def get(self, digest: str) -> list[Page] | None:
        rows = self._run("SELECT pages FROM texts WHERE digest = ?", digest)
        return [Page(*page) for page in json.loads(rows[0][0])] if rows else None

    def put(self, digest: str, pages: Sequence[Page]) -> None:
        self._run("REPLACE INTO texts VALUES (?, ?)", digest, json.dumps(pages, ensure_ascii=False))

    def keep_only(self, digests: Sequence[str]) -> None:
        if self._file.exists():
            sql = f"DELETE FROM texts WHERE digest NOT {AMONG}"
            self._run(sql, json.dumps(digests))

    def _run(self, sql: str, *values: str) -> list[tuple[str]]:
        """Run a statement. A damaged cache is emptied, since it only saves work."""
        try:
            with closing(sqlite3.connect(self._file, timeout=30, isolation_level=None)) as db:
                db.execute("PRAGMA secure_delete = ON")
                db.execute("CREATE TABLE IF NOT EXISTS texts (digest TEXT PRIMARY KEY, pages TEXT)")
                return db.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise BrainError(
                    Translatable("Cannot use {path}: {reason}.", path=self._file, reason=error)
                ) from error
            self._file.unlink(missing_ok=True)
            return []
