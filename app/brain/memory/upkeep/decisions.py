"""The `decisions` and `repairs` tables: what upkeep did, and what the owner said to it.

Nothing here is pruned, so that "Keep both" and an undo hold for good.
"""

from __future__ import annotations

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from functools import cache
from itertools import permutations
from sqlite3 import Row
from typing import TYPE_CHECKING

from brain.store.table import Record, Table
from brain.vault.journal import Journal

if TYPE_CHECKING:  # The jobs unit prunes with this module, and stays small.
    from brain.memory.graph import Graph
    from brain.memory.upkeep.duplicates import Duplicates


class Outcome(StrEnum):
    MERGED = "merged"  # Unasked. An undo makes it UNDONE.
    UNDONE = "undone"  # From now on the pair is only proposed.
    APPROVED = "approved"  # Merged at the owner's word. An undo makes it KEPT.
    KEPT = "kept"  # The pair is never merged or proposed.


class Decision(Record, frozen=True):
    outcome: Outcome
    first: str
    second: str
    first_content: str
    second_content: str
    shared: str

    @property
    def sides(self) -> list[tuple[str, str]]:
        """Return each note's path and `content_key`, as they were last seen."""
        return [(self.first, self.first_content), (self.second, self.second_content)]


class Decisions(Table[Decision]):
    name, record = "decisions", Decision

    def add(self, graph: Graph, pair: Duplicates, outcome: Outcome, changeset: str = "") -> None:
        """Record what became of a pair, in place of any earlier record of it."""
        first, second = sorted(pair.paths)
        with self._store.transaction():
            self._delete("first = ? AND second = ?", first, second)
            self._insert(
                outcome=outcome,
                first=first,
                second=second,
                first_content=content_key(graph.files[first]),
                second_content=content_key(graph.files[second]),
                shared=pair.shared,
                changeset=changeset,
            )

    def add_repair(self, name: str, changeset: str) -> None:
        self._store.run("INSERT OR IGNORE INTO repairs VALUES (?, ?, 0)", name, changeset)

    def undone_repairs(self) -> set[str]:
        return {name for (name,) in self._store.rows("SELECT name FROM repairs WHERE undone")}

    def changesets(self) -> set[str]:
        """Return the changesets whose merges are recorded here."""
        return {name for (name,) in self._store.rows("SELECT changeset FROM decisions")}

    def learn_from_undos(self) -> None:
        """Copy from the journal which merges and repairs were undone, before it forgets."""
        undone = json.dumps(Journal(self._store).undone_changesets())
        among = "changeset IN (SELECT value FROM json_each(?))"
        with self._store.transaction():
            self._store.run(f"UPDATE repairs SET undone = 1 WHERE {among}", undone)
            for old, new in ((Outcome.MERGED, Outcome.UNDONE), (Outcome.APPROVED, Outcome.KEPT)):
                sql = f"UPDATE decisions SET outcome = ? WHERE outcome = ? AND {among}"
                self._store.run(sql, new, old, undone)

    def apply(self, graph: Graph, pairs: Iterable[Duplicates]) -> list[Duplicates]:
        """Drop the pairs that the owner keeps apart. One that was merged before is not certain.

        A record is brought up to date whenever its pair is seen, and so follows renames and edits.
        """
        records = defaultdict(list)
        for decision in self._select("TRUE"):
            for key in {*decision.sides[0], *decision.sides[1], decision.shared} - {""}:
                records[key].append(decision)
        matcher, left = _Matcher(graph), []
        for pair in pairs:
            sides = sorted((path, content_key(graph.files[path])) for path in pair.paths)
            near = {d for key in (*sides[0], *sides[1], pair.shared) for d in records.get(key, ())}
            found = [d for d in near if matcher.is_about(d, sides, pair.shared)]
            outcomes = {decision.outcome for decision in found}
            refusal = next((o for o in (Outcome.KEPT, Outcome.UNDONE) if o in outcomes), None)
            if refusal and (refusal, sides) not in ((d.outcome, d.sides) for d in found):
                self._follow(graph, pair, refusal, found)
            if refusal is not Outcome.KEPT:
                left.append(replace(pair, certain=False) if found else pair)
        return left

    def _follow(
        self, graph: Graph, pair: Duplicates, outcome: Outcome, earlier: list[Decision]
    ) -> None:
        with self._store.transaction():
            for decision in earlier:
                if not {decision.first, decision.second} <= graph.files.keys():
                    self._delete("id = ?", decision.id)
            self.add(graph, pair, outcome)


class _Matcher:
    """Knows the notes of a record again after they were renamed, edited or both."""

    def __init__(self, graph: Graph) -> None:
        self._paths = graph.files
        self._contents = cache(lambda: Counter(map(content_key, graph.notes.values())))

    def is_about(self, decision: Decision, sides: list[tuple[str, str]], shared: str) -> bool:
        """Return whether a record is of these two notes. In doubt it is, which changes no note."""
        if decision.outcome in (Outcome.MERGED, Outcome.APPROVED):
            return [decision.first, decision.second] == [path for path, _ in sides]
        for order in permutations(sides):
            pairs = zip(decision.sides, order, strict=True)
            unmatched = [old for old, new in pairs if old[0] != new[0] and old[1] != new[1]]
            has_clue = len(unmatched) < 2 or (shared and shared == decision.shared)
            if has_clue and all(self._is_gone(*side, sides) for side in unmatched):
                return True
        return False

    def _is_gone(self, path: str, content: str, sides: list[tuple[str, str]]) -> bool:
        """Return whether no note, outside this pair, still has that path or that content."""
        in_pair = [key for _, key in sides].count(content)
        return path not in self._paths and self._contents()[content] <= in_pair


def content_key(note: Row) -> str:
    """Return a short key of a note's text and properties."""
    return f"{note['digest']}{zlib.crc32(note['properties'].encode(errors='replace')):08x}"
