"""Brings in what an entry still lacks: files, transcripts, text versions and pages."""

import asyncio
import ctypes
import gc
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from brain.capabilities import ChannelName
from brain.capture.attachments import Attachments
from brain.capture.files import File, Files, FileStep
from brain.capture.speech import Transcript
from brain.locales import Translator
from brain.locales.detection import guess_language
from brain.readers import process, versions
from brain.readers.faults import FileFault, PermanentFailure, TransientFailure, explain
from brain.readers.files import FileReader
from brain.store import Bell, Store, retry
from brain.store.changesets import CAPTURE
from brain.store.entries import Entries
from brain.store.origin import Trust
from brain.store.outbox import Outbox
from brain.vault import presence
from brain.vault.errors import VaultError
from brain.vault.journal import owner
from brain.vault.layout import Vault
from brain.vault.writer import Writer

# How many files may be at each step at once, so that a slow service holds up only its own work.
CONCURRENCY = {
    FileStep.DOWNLOAD: 4,
    FileStep.TRANSCRIBE: 4,
    FileStep.CONVERT: 1,
    FileStep.COPY_PAGE: 2,
}
# A transcript must fit one message, so that a reply to it is recognised as a correction.
SHOWN_MAX_CHARS = 3500
# How often to look for a vault that is away.
AWAY_SECONDS = 2

log = logging.getLogger(__name__)


class Fetcher:
    """Works through the files of one channel, in the process that can download from it."""

    def __init__(
        self,
        store: Store,
        vault: Vault,
        i18n: Translator,
        channel: ChannelName,
        download: Callable[[str], Awaitable[bytes]],
        transcribe: Callable[[Path], Awaitable[Transcript]],
    ) -> None:
        self._store, self._vault, self._i18n = store, vault, i18n
        self._channel, self._download, self._transcribe = channel, download, transcribe
        self._files, self._entries = Files(store), Entries(store)
        self._reader = FileReader(store.clock.zone, "off")
        self._attachments = Attachments(store, vault)
        self._listener = store.listen(Bell.FETCHER, channel)
        self._running: dict[FileStep, dict[int, asyncio.Task[None]]] = {s: {} for s in FileStep}
        self._has_worked = False

    async def step(self) -> None:
        now, later = self._store.clock.now(), []
        if presence.is_away(self._vault.root, self._store):
            await self._listener.wait(now + AWAY_SECONDS)
            return
        for step, running in self._running.items():
            for file in self._files.soonest(self._channel, step, CONCURRENCY[step]):
                if file.due_at and file.due_at > now:
                    later.append(file.due_at)
                elif file.id not in running and len(running) < CONCURRENCY[step]:
                    running[file.id] = asyncio.create_task(self._advance(step, file))
        if self._has_worked and not any(self._running.values()):
            self._has_worked = False
            _release_memory()
        await self._listener.wait(min(later, default=None))

    async def _advance(self, step: FileStep, file: File) -> None:
        work = {FileStep.DOWNLOAD: self._download_file, FileStep.TRANSCRIBE: self._transcribe_file}
        try:
            await work.get(step, self._make_text)(file)
        except PermanentFailure as error:
            log.info("%s of file %d is given up: %s", step, file.id, error.fault)
            self._give_up(file, error.fault)
        except TransientFailure as error:
            log.warning("%s of file %d failed: %s", step, file.id, error.fault)
            known = error.fault is not FileFault.DELAYED
            self._postpone(file, self._explain(file, error.fault) if known else "")
        except Exception as error:
            log.warning("%s of file %d failed", step, file.id, exc_info=True)
            self._postpone(file, str(error) if isinstance(error, VaultError) else "")
        finally:
            del self._running[step][file.id]
            self._has_worked = True
        self._store.ring(Bell.FETCHER, self._channel)

    async def _download_file(self, file: File) -> None:
        path = await asyncio.to_thread(
            self._write_to_vault, file, await self._download(file.source)
        )
        with self._store.transaction():
            self._attachments.plan_text_version(file, path)
            self._files.mark_saved(file)
            self._entries.file_changed(file.entry_id)

    async def _transcribe_file(self, file: File) -> None:
        transcript, doubt = await self._transcribe(self._vault.root / file.path)
        is_long = len(transcript) > SHOWN_MAX_CHARS
        shown = f"{transcript[:SHOWN_MAX_CHARS]}…" if is_long else transcript
        with self._store.transaction():
            if doubt:
                shown = f"{self._explain(file, doubt)}\n\n{shown}"
            elif self._entries.get(file.entry_id).trust is Trust.OWNER:
                self._i18n.follow(guess_language(transcript))
            shown_in = self._tell(file, shown, folded=True) if transcript else None
            self._files.mark_transcribed(file, transcript, doubt, shown_in)
            self._entries.file_changed(file.entry_id)

    async def _make_text(self, file: File) -> None:
        """Make a document's text version, or the copy of a page."""
        root, source = self._vault.root, file.source
        # After a crash the copy may be there already, and the page may read differently by now.
        if not (root / file.path).is_file():
            if file.step is FileStep.COPY_PAGE:
                text = await process.read("page", link=source)
            else:
                text = await self._reader.markdown_of(root / source)
                source = f"[[{source}]]"
            await asyncio.to_thread(self._write_to_vault, file, versions.text_version(source, text))
        with self._store.transaction():
            self._files.mark_saved(file)
            self._entries.file_changed(file.entry_id)

    def _write_to_vault(self, file: File, content: bytes) -> str:
        writer = Writer(self._vault, self._store, CAPTURE, owner(file.address))
        with writer.lock():
            path = self._attachments.place_for(file, content)
            writer.attach(path, content)
        return path

    def _give_up(self, file: File, fault: FileFault) -> None:
        i18n = self._i18n
        with self._store.transaction():
            self._files.give_up(file, fault)
            self._entries.file_changed(file.entry_id)
            if file.step is FileStep.DOWNLOAD:
                text = i18n.gettext("I kept this file's name and caption, but not the file.")
            elif file.step is FileStep.CONVERT:
                text = i18n.gettext("The file is saved, but I cannot make a text version of it.")
            else:
                # Silent videos and closed pages are common, so only the entry mentions them.
                return
            self._tell(file, f"{text} {self._explain(file, fault)}")

    def _postpone(self, file: File, reason: str) -> None:
        failures, i18n = file.failures + 1, self._i18n
        # Filing waits for the copy of a page, so a page gets only the first, quick tries.
        if failures >= retry.REPORT_AT and file.step is FileStep.COPY_PAGE:
            self._give_up(file, FileFault.UNREACHABLE)
            return
        with self._store.transaction():
            self._files.postpone(file)
            if failures != retry.REPORT_AT:
                return
            self._files.set_aside(file)
            self._entries.file_changed(file.entry_id)
            if file.step is FileStep.DOWNLOAD:
                text = i18n.gettext("I cannot save this file yet, and will keep trying.")
            elif file.step is FileStep.TRANSCRIBE:
                text = i18n.gettext("The recording is saved. Its transcript will follow.")
            else:
                text = i18n.gettext("The file is saved. Its text version will follow.")
            self._tell(file, f"{text} {reason}".strip())

    def _explain(self, file: File, fault: FileFault) -> str:
        return explain(self._i18n, fault, file.address.capabilities)

    def _tell(self, file: File, text: str, folded: bool = False) -> int:
        return Outbox(self._store).send(file.address, text, reply_to=file.message_id, folded=folded)


def _release_memory() -> None:
    """Return the memory of the last few files to the system.

    HTTP clients' reference cycles keep the files alive, and then malloc keeps the space.
    """
    gc.collect()
    with suppress(AttributeError):  # Only glibc has it.
        ctypes.CDLL(None).malloc_trim(0)
