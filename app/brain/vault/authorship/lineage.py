"""Knows where a file's text has been before, so that the text keeps its author.

The journal shows our own moves. The `lineage` table adds merges, and renames by other programs.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable

from brain.store import Store
from brain.vault.journal import Journal


class Lineage:
    def __init__(self, store: Store) -> None:
        self._store, self._journal = store, Journal(store)

    def add(self, source: str, target: str) -> None:
        """Record that the text of one file went on in another."""
        if source not in self.places(target):
            sql = "INSERT OR IGNORE INTO lineage (target, source, at) VALUES (?, ?, ?)"
            self._store.run(sql, target, source, self._store.clock.now())

    def places(self, path: str) -> set[str]:
        """Return this path, and each from which text has come to it."""
        found: set[str] = set()
        new = {path}
        while new:
            found |= (new := new.union(*map(self._journal.former_paths, new)))
            sql = "SELECT source FROM lineage WHERE target IN (SELECT value FROM json_each(?))"
            new = {source for (source,) in self._store.rows(sql, json.dumps(list(new)))} - found
        return found

    def routes(self) -> "Routes":
        rows = self._store.rows("SELECT source, target FROM lineage")
        return Routes((source, target) for source, target in (*self._journal.moves(), *rows))

    def prune(self, before: float, marked: Collection[str]) -> None:
        self._store.run(
            "DELETE FROM lineage WHERE at < ? AND target NOT IN (SELECT value FROM json_each(?))",
            *(before, json.dumps(list(marked))),
        )


class Routes:
    """Every step that text has taken from one path to another."""

    def __init__(self, steps: Iterable[tuple[str, str]]) -> None:
        self.targets: dict[str, set[str]] = defaultdict(set)
        for source, target in steps:
            self.targets[source].add(target)

    def onward(self, paths: Iterable[str]) -> set[str]:
        """Return these paths, and each to which their text has gone."""
        found: set[str] = set()
        new = set(paths)
        while new:
            found |= new
            new = {target for path in new for target in self.targets.get(path, ())} - found
        return found
