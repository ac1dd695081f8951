"""Searches by meaning. Vectors are kept by the digest of their text, in a file for each model."""

import json
import logging
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from sqlite3 import Connection

import numpy

from brain.errors import BrainError, Translatable
from brain.memory.index.columns import AMONG, SHIFT
from brain.memory.index.database import Index, is_damage
from brain.memory.index.writing.loading import text_to_embed
from brain.memory.search.bm25 import FAR_WEIGHT, NEAR_WEIGHT, Scores
from brain.memory.search.embedder import Embedder, Vectors
from brain.memory.search.embedder_process import EmbedderProcess
from brain.memory.search.selection import Within

BATCH, POOL, BLOCK = 256, 100, 4096
# A section that shares no word with the query must be at least this close to it.
MIN_COSINE = 0.3
log = logging.getLogger(__name__)


@lru_cache(maxsize=1)
def semantic_search_of(index: Index) -> "SemanticSearch":
    return SemanticSearch(index)


class SemanticSearch:
    def __init__(self, index: Index) -> None:
        self._index, self._name = index, index.embeddings
        self._file = index.folder / f"vectors-{zlib.crc32(self._name.encode()):x}.db"
        self._models = index.folder / "models"
        self._embedder = EmbedderProcess(self._name, self._models)
        self._digests = numpy.zeros(0, numpy.int64)
        self._matrix = numpy.zeros((0, 0), numpy.int8)
        self._lengths: Vectors = numpy.zeros(0, numpy.float32)
        self._loaded = 0

    def catch_up(self) -> int:
        """Embed the sections that have no vector, and return how many. It can stop at any time."""
        index, done = self._index, 0
        index.watch()
        with self._vectors() as db:
            held = {digest for (digest,) in db.execute("SELECT digest FROM vectors")}
            rows = index.rows(
                "SELECT sections.digest FROM sections"
                f" JOIN notes ON notes.id = sections.id >> {SHIFT}"
                " WHERE text != '' OR kind != 'file' ORDER BY sections.id DESC"
            )
            wanted = dict.fromkeys(digest for (digest,) in rows)
            with db:
                db.executemany("DELETE FROM vectors WHERE digest = ?", zip(held - wanted.keys()))
            missing = [digest for digest in wanted if digest not in held]
            if not missing:
                return 0
            embedder = Embedder(self._name, self._models, download=True)
            for start in range(0, len(missing), BATCH):
                # Texts of like length are embedded together, which spares padding.
                texts = sorted(
                    self._texts_to_embed(missing[start : start + BATCH]), key=lambda t: len(t[1])
                )
                vectors = embedder.passages([text for _, text in texts])
                with db:
                    for (digest, _), vector in zip(texts, vectors, strict=True):
                        small = numpy.rint(vector * 127 / abs(vector).max()).astype(numpy.int8)
                        db.execute("REPLACE INTO vectors VALUES (?, ?)", (digest, small.tobytes()))
                done += len(texts)
        return done

    def added(self, db: Connection, text: str, places: Sequence[Within], scores: Scores) -> Scores:
        """Return the keyword scores, each with its closeness in meaning (from 0 to 1) added.

        Sections that are close but share no word are added too. With no vectors or no model,
        `scores` is returned as it is.
        """
        try:
            self._load()
            if not len(self._digests):
                return scores
            query = self._embedder.vector(text)
        except BrainError as error:
            log.warning("searching by words alone: %s", error)
            return scores
        blocks = range(0, len(self._matrix), BLOCK)
        cosines = numpy.concatenate([self._matrix[i : i + BLOCK] @ query for i in blocks])
        cosines /= self._lengths
        order = numpy.argsort(-cosines)[: POOL * (20 if any(p.sql for p in places) else 1)]
        nearest = self._digests[order[cosines[order] >= MIN_COSINE]].tolist()
        found = {*scores, *(s for within in places for s in _sections(db, nearest, within))}
        closeness = self._closeness(db, found, cosines)
        low = float(cosines.min())
        span = max(closeness.values(), default=low) - low or 1
        return {s: scores.get(s, 0) + (closeness[s] - low) / span for s in found}

    def _closeness(self, db: Connection, sections: set[int], cosines: Vectors) -> Scores:
        """Return each section's cosine with the query.

        A daily entry's is blended with its neighbours'. A section with no vector yet gets the
        median.
        """
        rows = db.execute(
            "SELECT sections.id, sections.digest, kind = 'dated' FROM sections"
            f" JOIN notes ON notes.id = sections.id >> {SHIFT}"
            f" WHERE sections.id {AMONG}",
            [json.dumps([section + step for section in sections for step in (-1, 0, 1)])],
        ).fetchall()
        places = numpy.searchsorted(self._digests, [row[1] for row in rows]) % len(self._digests)
        own = {
            section: float(cosines[place])
            for (section, digest, _), place in zip(rows, places, strict=True)
            if self._digests[place] == digest
        }
        entries = {section for section, _, daily in rows if daily}
        median = float(numpy.median([own[s] for s in sections if s in own] or [0]))

        def closeness(section: int) -> float:
            here = own.get(section, median)
            before, after = (own.get(section + step, here) for step in (-1, 1))
            blend = (here + NEAR_WEIGHT * before + FAR_WEIGHT * after) / (
                1 + NEAR_WEIGHT + FAR_WEIGHT
            )
            return blend if section in entries else here

        return {section: closeness(section) for section in sections}

    def _texts_to_embed(self, digests: Sequence[int]) -> list[tuple[int, str]]:
        rows = self._index.rows(
            "SELECT sections.digest, path, kind, heading, text FROM sections"
            f" JOIN notes ON notes.id = sections.id >> {SHIFT}"
            f" WHERE sections.digest {AMONG} GROUP BY sections.digest",
            json.dumps(digests),
        )
        return [(digest, text_to_embed(*columns)) for digest, *columns in rows]

    def _load(self) -> None:
        changed = self._file.stat().st_mtime_ns if self._file.exists() else 0
        if changed != self._loaded:
            with self._vectors() as db:
                rows = db.execute("SELECT * FROM vectors ORDER BY digest").fetchall()
            self._digests = numpy.array([digest for digest, _ in rows], numpy.int64)
            flat = numpy.frombuffer(b"".join(vector for _, vector in rows), numpy.int8)
            self._matrix = flat.reshape(len(rows), len(flat) // (len(rows) or 1))
            squares = numpy.einsum("ij,ij->i", self._matrix, self._matrix, dtype=numpy.float32)
            self._lengths, self._loaded = numpy.sqrt(squares), changed

    @contextmanager
    def _vectors(self) -> Iterator[Connection]:
        try:
            with closing(sqlite3.connect(self._file, timeout=30)) as db:
                db.execute(
                    "CREATE TABLE IF NOT EXISTS vectors (digest INTEGER PRIMARY KEY, vector)"
                )
                yield db
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                self._file.unlink(missing_ok=True)
            raise BrainError(
                Translatable(
                    "Cannot use {path}: {reason}. Run `brain index`.", path=self._file, reason=error
                )
            ) from error


def _sections(db: Connection, digests: Sequence[int], within: Within) -> list[int]:
    rows = db.execute(
        f"SELECT id FROM sections WHERE digest {AMONG} AND EXISTS"
        f" (SELECT 1 FROM notes WHERE notes.id = sections.id >> {SHIFT} AND {within.sql or 1})",
        [json.dumps(digests), *within.values],
    )
    return [section for (section,) in rows]
