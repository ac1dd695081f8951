"""The `reviewed_lines` table: lines typed into a daily note that the nightly pass has had."""

import hashlib
from collections.abc import Iterable

from brain.store import Store
from brain.vault.authorship import tokens_of


def digest(line: str) -> str:
    """Return a digest of the line's words alone, so that a task is not new once it is ticked."""
    return hashlib.sha256(" ".join(tokens_of(line)).encode()).hexdigest()[:16]


class ReviewedLines:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, note: str) -> set[str]:
        rows = self._store.rows("SELECT digest FROM reviewed_lines WHERE note = ?", note)
        return {row["digest"] for row in rows}

    def add(self, note: str, digests: Iterable[str]) -> None:
        now = self._store.clock.now()
        with self._store.transaction():
            for each in digests:
                self._store.run("REPLACE INTO reviewed_lines VALUES (?, ?, ?)", note, each, now)

    def prune(self, before: float) -> None:
        self._store.run("DELETE FROM reviewed_lines WHERE at < ?", before)
