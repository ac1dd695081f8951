"""Brings in what an entry still lacks: files, transcripts, text versions and pages."""

import asyncio
import ctypes
import gc
import json
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from sqlite3 import Row

from brain.capture import files
from brain.capture.faults import FileFault, PermanentFailure, TransientFailure, explain
from brain.capture.files import FileStep
from brain.capture.readers import process
from brain.home import Home
from brain.locales.detection import guess_language
from brain.store import outbox, retry
from brain.store.origin import Address, Trust
from brain.vault.errors import VaultError

# Each step has its own lanes, so that a slow service holds up only its own work.
CONCURRENCY = {
    FileStep.DOWNLOAD: 4,
    FileStep.TRANSCRIBE: 4,
    FileStep.CONVERT: 1,
    FileStep.COPY_PAGE: 2,
}
# It must fit one message, for a reply to it to be known as a correction.
SHOWN_MAX_CHARS = 3500
log = logging.getLogger(__name__)


class Fetcher:
    def __init__(
        self,
        home: Home,
        download: Callable[[str], Awaitable[bytes]],
        transcribe: Callable[[Path], Awaitable[str]],
    ) -> None:
        self._home, self._store, self._i18n = home, home.store, home.i18n
        self._download, self._transcribe = download, transcribe
        self._bell = home.bell("files")
        self._running: dict[FileStep, dict[int, asyncio.Task[None]]] = {
            step: {} for step in FileStep
        }
        self._has_worked = False

    async def step(self) -> None:
        now, later = time.time(), []
        for step, running in self._running.items():
            for file in self._store.rows(
                "SELECT * FROM files WHERE step = ? AND due_at IS NOT NULL"
                " ORDER BY due_at, id LIMIT ?",
                step,
                CONCURRENCY[step],
            ):
                if file["due_at"] > now:
                    later.append(file["due_at"])
                elif file["id"] not in running and len(running) < CONCURRENCY[step]:
                    running[file["id"]] = asyncio.create_task(self._advance(step, file))
        if self._has_worked and not any(self._running.values()):
            self._has_worked = False
            _give_back_memory()
        await self._bell.wait(min(later, default=None))

    async def _advance(self, step: FileStep, file: Row) -> None:
        work = {FileStep.DOWNLOAD: self._save, FileStep.TRANSCRIBE: self._listen}.get(
            step, self._read
        )
        try:
            await work(file)
        except PermanentFailure as error:
            log.info("%s of file %d is given up: %s", step, file["id"], error.fault)
            self._give_up(file, error.fault)
        except TransientFailure as error:
            log.warning("%s of file %d failed: %s", step, file["id"], error.fault)
            known = error.fault is not FileFault.DELAYED
            self._postpone(file, explain(self._i18n, error.fault) if known else "")
        except Exception as error:
            log.warning("%s of file %d failed", step, file["id"], exc_info=True)
            self._postpone(file, str(error) if isinstance(error, VaultError) else "")
        finally:
            del self._running[step][file["id"]]
            self._has_worked = True
        self._store.ring("files")

    async def _save(self, file: Row) -> None:
        path = await asyncio.to_thread(self._keep, file, await self._download(file["source"]))
        with self._store.transaction():
            files.plan_text_version(self._home, file, path)
            self._done(file, step=FileStep.TRANSCRIBE if file["speech"] else None)

    async def _listen(self, file: Row) -> None:
        transcript = await self._transcribe(self._home.vault.root / file["path"])
        shown = transcript[:SHOWN_MAX_CHARS] + "…" * (len(transcript) > SHOWN_MAX_CHARS)
        with self._store.transaction():
            if self._store.get("entries", file["entry_id"])["trust"] == Trust.OWNER:
                self._i18n.follow(guess_language(transcript))
            shown_in = self._tell(file, shown, folded=True) if transcript else None
            self._done(file, transcript=transcript, shown_in=shown_in)

    async def _read(self, file: Row) -> None:
        root, source = self._home.vault.root, file["source"]
        # After a crash the copy may be there already, and the page may read differently by now.
        if not (root / file["path"]).is_file():
            if file["step"] == FileStep.COPY_PAGE:
                text = await process.read("page", link=source)
            else:
                text = await process.read("document", path=str(root / source))
                source = f"[[{source}]]"
            note = f"---\nsource: {json.dumps(source, ensure_ascii=False)}\n---\n{text.strip()}\n"
            await asyncio.to_thread(self._keep, file, note.encode())
        self._done(file)

    def _keep(self, file: Row, content: bytes) -> str:
        writer = self._home.writer("capture")
        with writer.lock():
            path = files.place_for(self._home, file, content)
            writer.attach(path, content)
        return path

    def _done(self, file: Row, **progress: object) -> None:
        self._revise(file, **{"step": None, "fault": None, "failures": 0} | progress)

    def _give_up(self, file: Row, fault: FileFault) -> None:
        i18n, reason = self._i18n, explain(self._i18n, fault)
        with self._store.transaction():
            self._done(file, fault=fault)
            if file["step"] == FileStep.DOWNLOAD:
                text = i18n.gettext("I kept this file's name and caption, but not the file.")
            elif file["step"] == FileStep.CONVERT:
                text = i18n.gettext("The file is saved, but I cannot make a text version of it.")
            else:
                # A video may well be silent, and many pages are closed. The entry says so.
                return
            self._tell(file, f"{text} {reason}")

    def _postpone(self, file: Row, reason: str) -> None:
        failures, i18n = file["failures"] + 1, self._i18n
        # The message waits for its page, which is not worth more than the quick tries.
        if failures >= retry.REPORT_AT and file["step"] == FileStep.COPY_PAGE:
            self._give_up(file, FileFault.UNREACHABLE)
            return
        with self._store.transaction():
            due_at = retry.next_try(failures, time.time())
            self._store.update("files", file["id"], failures=failures, due_at=due_at)
            if failures != retry.REPORT_AT:
                return
            self._revise(file, fault=FileFault.DELAYED)
            if file["step"] == FileStep.DOWNLOAD:
                text = i18n.gettext("I cannot save this file yet, and will keep trying.")
            elif file["step"] == FileStep.TRANSCRIBE:
                text = i18n.gettext("The recording is saved. Its transcript will follow.")
            else:
                text = i18n.gettext("The file is saved. Its text version will follow.")
            self._tell(file, f"{text} {reason}".strip())

    def _revise(self, file: Row, **columns: object) -> None:
        with self._store.transaction():
            self._store.update("files", file["id"], **columns)
            self._store.run(
                "UPDATE entries SET revision = revision + 1 WHERE id = ?", file["entry_id"]
            )
            self._store.ring("scribe")

    def _tell(self, file: Row, text: str, folded: bool = False) -> int:
        sender = Address.of(self._store.get("entries", file["entry_id"]))
        return outbox.send(self._store, sender, text, reply_to=file["message_id"], folded=folded)


def _give_back_memory() -> None:
    """Or the last few files would stay resident: in HTTP clients' cycles, then on the heap."""
    gc.collect()
    with suppress(AttributeError):  # Only glibc has it.
        ctypes.CDLL(None).malloc_trim(0)
