"""Brings in what an entry still lacks: first the file, then its transcript."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from sqlite3 import Row

from brain.errors import BrainError
from brain.home import Home
from brain.store import outbox, retry
from brain.store.origin import Address

AT_ONCE = 4
log = logging.getLogger(__name__)


class Fetcher:
    def __init__(
        self,
        home: Home,
        download: Callable[[str], Awaitable[bytes]],
        transcribe: Callable[[bytes], Awaitable[str]],
    ) -> None:
        self._home, self._store = home, home.store
        self._download, self._transcribe = download, transcribe
        self._bell = home.bell("files")
        self._running: dict[int, asyncio.Task[None]] = {}

    async def step(self) -> None:
        now, wake = time.time(), None
        for file in self._store.rows(
            "SELECT * FROM files WHERE step IS NOT NULL AND due_at IS NOT NULL ORDER BY due_at, id"
        ):
            if file["due_at"] > now:
                wake = file["due_at"]
                break
            if file["id"] not in self._running and len(self._running) < AT_ONCE:
                self._running[file["id"]] = asyncio.create_task(self._advance(file))
        await self._bell.wait(wake)

    async def _advance(self, file: Row) -> None:
        try:
            await (self._save if file["step"] == "download" else self._listen)(file)
        except Exception as error:
            log.warning("%s of file %d failed", file["step"], file["id"], exc_info=True)
            self._failed(file, str(error) if isinstance(error, BrainError) else "")
        finally:
            del self._running[file["id"]]
        self._store.ring("files")

    async def _save(self, file: Row) -> None:
        content = await self._download(file["source"])
        await asyncio.to_thread(self._home.writer("capture").attach, file["path"], content)
        self._done(file, step="transcribe" if file["speech"] else None)

    async def _listen(self, file: Row) -> None:
        audio = await asyncio.to_thread((self._home.vault.root / file["path"]).read_bytes)
        self._done(file, step=None, transcript=await self._transcribe(audio))

    def _done(self, file: Row, **progress: str | None) -> None:
        with self._store.transaction():
            self._store.update("files", file["id"], failures=0, **progress)
            self._store.run(
                "UPDATE entries SET revision = revision + 1 WHERE id = ?", file["entry_id"]
            )
            self._store.ring("scribe")

    def _failed(self, file: Row, reason: str) -> None:
        failures, words = file["failures"] + 1, self._home.words
        with self._store.transaction():
            due_at = retry.next_try(failures, time.time())
            self._store.update("files", file["id"], failures=failures, due_at=due_at)
            if failures != retry.REPORT_AT:
                return
            if file["step"] == "download":
                text = words.gettext("I cannot download this file yet, and will keep trying.")
            else:
                text = words.gettext("The recording is saved. Its transcript will follow.")
            sender = Address.of(self._store.get("entries", file["entry_id"]))
            outbox.send(self._store, sender, f"{text} {reason}", reply_to=file["message_id"])
