"""Keeps the index current inside a long-lived process, so that no search waits for it."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from brain.children import Child, own_environment
from brain.memory.index import terms
from brain.memory.index.database import Index
from brain.store import retry

TICK_SECONDS, PAUSE_SECONDS, RETRY_SECONDS = 5, 60, 600
# A larger change is indexed by a child process, so that the memory is freed when it ends.
MAX_BYTES = 200_000

log = logging.getLogger(__name__)


class Refresher:
    def __init__(self, index: Index) -> None:
        self._index = index
        index.watch()
        self._tending: asyncio.Task[None] | None = None
        # Files have their own, so that hours of OCR hold up no note.
        self._worker = _child(index, "notes", lambda _: RETRY_SECONDS)
        # It gives up a file that keeps ending it, so it can be started again at once.
        self._reader = _child(index, "files", partial(retry.outage_delay, longest=RETRY_SECONDS))
        self._wanted = asyncio.Event()
        self._not_before, self._embedded = 0.0, -1

    async def step(self) -> None:
        """Start `tend` if it is not running. It is never awaited, since it can take long."""
        if self._tending and self._tending.done():
            finished, self._tending = self._tending, None
            finished.result()
        self._tending = self._tending or asyncio.create_task(asyncio.to_thread(self.tend))
        loop = asyncio.get_running_loop()
        self._index.on_unread = lambda: loop.call_soon_threadsafe(self._wanted.set)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS):
                    await self._wanted.wait()
                    # The `tend` that is running may have passed the new file.
                    await asyncio.wait([self._tending])
                    self._wanted.clear()
        except asyncio.CancelledError:
            self._index.on_unread = lambda: None
            self._worker.stop()
            self._reader.stop()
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
        self._tend_files()

    def _tend_files(self) -> None:
        index, reader = self._index, self._reader
        if (status := reader.reap()) is not None:
            self._embedded = -1
        if status:
            log.warning("reading files failed; `brain index` will say why")
        now = index.clock.now()
        if not reader.is_running and index.read(
            lambda db: index.readings(db).next_due(now), refresh=False
        ):
            reader.start()


def _child(index: Index, part: str, backoff: Callable[[int], float]) -> Child:
    places = {"VAULT_PATH": str(index.vault.root), "RUNTIME_DIR": str(index.folder)}
    return Child(
        ["index", "--only", part],
        own_environment() | places | {"OCR_LANGUAGES": index.ocr_languages},
        backoff=backoff,
        output=Path(os.devnull),
        dies_with_parent=False,
        low_priority=True,
    )
