"""Puts the sections that match in order, best first, in a way that pages can rely on."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection, Row

from brain.memory import usage
from brain.memory.decay import Tier
from brain.memory.index import terms
from brain.memory.index.columns import AMONG, SHIFT, NoteKind
from brain.memory.index.database import Index
from brain.memory.search import bm25
from brain.memory.search.bm25 import Scores
from brain.memory.search.selection import Within
from brain.memory.search.spelling import Word

# To find the best ten takes far less scoring than to order all. So the order is the best 10, then
# what is left of the best 100, and so on: the same, however many hits a caller asks for at a time.
DEPTHS = (10, 100, 1000, 10**9)
POOL_FACTOR = 4
# Added to scores, of which the best is 1.5. The bonus for relevance can only settle a near tie.
DATE_BONUS, NAME_BONUS, RELEVANCE_BONUS = 0.5, 0.5, 0.02
# Each further section of one note counts for less, so that a long note does not fill the list.
REPEAT_WEIGHT = 0.8
KIND_WEIGHTS = dict.fromkeys([NoteKind.TEMPLATE, NoteKind.MAP, NoteKind.CONFLICT], 0.5)
KIND_WEIGHTS[NoteKind.FILE] = 0.8


@dataclass
class Ranking:
    index: Index
    db: Connection
    now: float
    text: str
    words: Sequence[Word]
    omitted: Collection[int]
    favoured: Collection[int] = ()  # The notes of the period that the query names.

    def __post_init__(self) -> None:
        self._scored: dict[str, Scores] = {}
        self.ranks: dict[str, usage.Rank] = {}  # Of the notes that were ordered, by path.

    def best_first(self, places: Sequence[Within]) -> Iterator[tuple[int, float]]:
        """Yield sections with their scores. One may come again, and counts where it came first."""
        for depth in DEPTHS:
            scores = self.scores(places, depth)
            yield from self._best(scores, depth)
            if len(scores) < depth:
                return

    def scores(self, places: Sequence[Within], depth: int = DEPTHS[0]) -> Scores:
        """Return the scores of enough sections to hold the best `depth`."""
        if (key := repr((places, depth))) in self._scored:
            return self._scored[key]
        scores: Scores = {}
        enough = depth + len(self.omitted)
        for within in places:
            pool = POOL_FACTOR * enough
            scores |= bm25.section_scores(self.db, self.words, within, pool, enough)
        scores = bm25.with_note_scores(self.db, self.words, self._kept(scores))
        if self.index.embeddings != "off" and self.text:
            from brain.memory.search.semantic import semantic_search_of

            scores = semantic_search_of(self.index).added(self.db, self.text, places, scores)
        return self._scored.setdefault(key, self._kept(scores))

    def _kept(self, scores: Scores) -> Scores:
        return {key: score for key, score in scores.items() if key not in self.omitted}

    def _best(self, scores: Scores, count: int) -> list[tuple[int, float]]:
        asked = " ".join(terms.indexed(self.text).split())
        rows = self.db.execute(
            f"SELECT id, kind, instr(called, ?) AS is_named, {usage.COLUMNS} FROM notes"
            f" WHERE id {AMONG}",
            [f"\n{asked}\n" if asked else None, json.dumps([s >> SHIFT for s in scores])],
        )
        notes = {row["id"]: row for row in rows}
        best = _within_reach(self._weighed(scores, notes), count)
        self.ranks |= usage.ranks(
            self.index.store, self.index.vault, [notes[s >> SHIFT] for s in best], self.now
        )
        for section in best:
            relevance, tier = self.ranks[notes[section >> SHIFT]["path"]]
            best[section] += RELEVANCE_BONUS * (2 * relevance + (1 if tier is Tier.CORE else 0)) / 3
        return sorted(best.items(), key=lambda item: -item[1])[:count]

    def _weighed(self, scores: Scores, notes: Mapping[int, Row]) -> Scores:
        """Return the scores, with more for the period and for an exact name, less for repeats."""
        weighed = {
            section: score + DATE_BONUS if section >> SHIFT in self.favoured else score
            for section, score in scores.items()
        }
        shares: dict[int, float] = {}
        for section in sorted(scores, key=lambda section: -scores[section]):
            note = notes[section >> SHIFT]
            if note["kind"] != NoteKind.DATED:
                share = shares.get(note["id"], KIND_WEIGHTS.get(note["kind"], 1))
                bonus = NAME_BONUS if note["is_named"] else 0
                weighed[section] = (weighed[section] + bonus) * share
                shares[note["id"]] = share * REPEAT_WEIGHT
        return weighed


def _within_reach(scores: Scores, limit: int) -> Scores:
    """Return the sections that the bonus for relevance could still lift into the first `limit`."""
    last = min(sorted(scores.values())[-limit:], default=0)
    return {key: score for key, score in scores.items() if score >= last - RELEVANCE_BONUS}
