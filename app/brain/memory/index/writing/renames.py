"""Finds where a file went that another program renamed, so that its outside text stays marked."""

import json
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath
from sqlite3 import Connection, Row

from brain.memory.index.parse import digest_of
from brain.store import Store
from brain.vault.authorship.marks import Marks
from brain.vault.layout import Vault
from brain.vault.names import is_note

# Some file systems and sync tools round a file's time.
ROUNDING_SECONDS = 2
# A note that was edited too is known by this share of its filed text, if that is long enough.
SHARE, MIN_CHARS = 0.75, 30
_NO_BODY = digest_of("")


class Renames:
    """Is told of each file that one update of the index changes."""

    def __init__(self, db: Connection, vault: Vault, store: Store) -> None:
        self._db, self._vault, self._store, self._marks = db, vault, store, Marks(store, vault)
        self._left: list[Row] = []
        self._arrived: set[str] = set()

    def see(self, path: str, old: Row | None, *, is_gone: bool) -> None:
        if old is None:
            self._arrived.add(path)
        # One that has only changed may be a new note under the old name.
        elif self._marks.is_known(path) if is_gone else self._marks.filed_places(path):
            self._left.append(old)

    def record(self) -> None:
        """Record what has been seen so far. Call it before the index commits, and so forgets."""
        if steps := self._unchanged() + self._edited():
            with self._store.transaction():
                for source, target in steps:
                    self._marks.lineage.add(source, target)
        self._arrived.clear()

    def _unchanged(self) -> list[tuple[str, str]]:
        """Find the files that hold what another held. A sync may have brought them earlier."""
        if not self._left:
            return []
        holders = defaultdict(list)
        for new in self._db.execute(
            "SELECT path, digest, properties, modified FROM notes"
            " WHERE digest IN (SELECT value FROM json_each(?))",
            [json.dumps([old["digest"] for old in self._left])],
        ):
            if _has_words(new) or new["path"] in self._arrived:
                for sign in _signs(new):
                    holders[sign].append(new)
        steps = []
        for old in self._left:
            found = next(filter(None, map(holders.get, _signs(old))), [])
            # An older one was not made from it.
            later = (new for new in found if new["modified"] > old["modified"] - ROUNDING_SECONDS)
            steps += [(old["path"], new["path"]) for new in later if new["path"] != old["path"]]
        return steps

    def _edited(self) -> list[tuple[str, str]]:
        """Find the new notes that hold the filed lines of a lost one. It needs no earlier index."""
        steps = []
        for path in filter(is_note, self._arrived):
            if not self._lost:
                break
            lines = set(map(str.strip, self._vault.peek(path).splitlines()))
            for source, filed in self._lost.items():
                if _length(filed & lines) >= SHARE * _length(filed):
                    steps.append((source, path))
        return steps

    @cached_property
    def _lost(self) -> dict[str, set[str]]:
        filed = {path: self._marks.written(path) for path in self._marks.lost_notes()}
        return {path: lines for path, lines in filed.items() if _length(lines) >= MIN_CHARS}


def _has_words(row: Row) -> bool:
    return row["digest"] not in ("", _NO_BODY) or row["properties"] != "{}"


def _signs(row: Row) -> list[tuple[object, ...]]:
    """Return what a rename may leave as it was, the surest first."""
    if _has_words(row):
        return [(row["digest"], row["properties"])]
    path = PurePosixPath(row["path"])
    return [(path.name,), (row["modified"], path.suffix)]


def _length(lines: set[str]) -> int:
    return sum(map(len, lines))
