"""Keeps the index current beside a long-lived process, so that no question waits for it."""

import asyncio
import logging
import os
import subprocess
import sys
import time

from brain.home import Home
from brain.memory.index import terms
from brain.memory.index.database import index_of

TICK_SECONDS, PAUSE_SECONDS, RETRY_SECONDS = 5, 60, 600
# More reading than this goes to another process, which gives its memory back.
MAX_BYTES = 200_000
log = logging.getLogger(__name__)


class Refresher:
    def __init__(self, home: Home) -> None:
        self._home, self._index = home, index_of(home)
        self._index.watch()
        self._index.kept = True
        self._tending: asyncio.Task[None] | None = None
        self._worker: subprocess.Popen[bytes] | None = None
        self._not_before, self._embedded = 0.0, -1

    async def step(self) -> None:
        """It never waits for `tend`, which can itself be waiting for a long rebuild."""
        if self._tending and self._tending.done():
            finished, self._tending = self._tending, None
            finished.result()
        self._tending = self._tending or asyncio.create_task(asyncio.to_thread(self.tend))
        try:
            await asyncio.sleep(TICK_SECONDS)
        except asyncio.CancelledError:
            if self._worker:
                self._worker.terminate()
            raise

    def tend(self) -> None:
        terms.keep_caches_small()
        current = self._index.refresh_quickly(MAX_BYTES, patient=True)
        if self._worker and self._worker.poll() is not None:
            if self._worker.returncode:
                log.warning("indexing failed; `brain index` will say why")
                self._not_before = time.monotonic() + RETRY_SECONDS
                self._embedded = -1
            self._worker = None
        changed = self._index.generation != self._embedded
        wanted = not current or (changed and self._home.settings.embeddings != "off")
        if wanted and not self._worker and time.monotonic() >= self._not_before:
            self._embedded = self._index.generation
            self._not_before = time.monotonic() + PAUSE_SECONDS * current
            self._worker = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        settings = self._home.settings
        env = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
        env |= {"VAULT_PATH": str(settings.vault_path), "RUNTIME_DIR": str(settings.runtime_dir)}
        quiet = subprocess.DEVNULL
        command = ["nice", sys.executable, "-P", "-m", "brain", "index"]
        return subprocess.Popen(command, env=env, stdin=quiet, stdout=quiet, stderr=quiet)
