"""Keeps the index current inside a long-lived process, so that no search waits for it."""

import asyncio
import logging
import os
import time
from pathlib import Path

from brain.children import Child, own_environment
from brain.memory.index import terms
from brain.memory.index.database import Index

TICK_SECONDS, PAUSE_SECONDS, RETRY_SECONDS = 5, 60, 600
# A larger change is indexed by a child process, so that the memory is freed when it ends.
MAX_BYTES = 200_000

log = logging.getLogger(__name__)


class Refresher:
    def __init__(self, index: Index) -> None:
        self._index = index
        index.watch()
        self._tending: asyncio.Task[None] | None = None
        places = {"VAULT_PATH": str(index.vault.root), "RUNTIME_DIR": str(index.folder)}
        self._worker = Child(
            ["index"],
            own_environment() | places,
            backoff=lambda _: RETRY_SECONDS,
            output=Path(os.devnull),
            dies_with_parent=False,
            low_priority=True,
        )
        self._not_before, self._embedded = 0.0, -1

    async def step(self) -> None:
        """Start `tend` if it is not running. It is never awaited, since it can take long."""
        if self._tending and self._tending.done():
            finished, self._tending = self._tending, None
            finished.result()
        self._tending = self._tending or asyncio.create_task(asyncio.to_thread(self.tend))
        try:
            await asyncio.sleep(TICK_SECONDS)
        except asyncio.CancelledError:
            self._worker.stop()
            raise

    def tend(self) -> None:
        """Index a small change here. Start a child for a large one, or to compute embeddings."""
        terms.keep_caches_small()
        current = self._index.refresh_quickly(MAX_BYTES, patient=True)
        if self._worker.reap():
            log.warning("indexing failed; `brain index` will say why")
            self._embedded = -1
        changed = self._index.generation != self._embedded
        wanted = not current or (changed and self._index.embeddings != "off")
        if wanted and time.monotonic() >= self._not_before and self._worker.start():
            self._embedded = self._index.generation
            self._not_before = time.monotonic() + (PAUSE_SECONDS if current else 0)
