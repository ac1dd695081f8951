"""Brings in what an entry still lacks: files, transcripts, text versions and pages."""

import asyncio
import ctypes
import gc
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from brain.capture import meetings
from brain.capture.attachments import Attachments
from brain.capture.converter import Converter
from brain.capture.files import File, Files, FileStep
from brain.capture.speech import Transcript
from brain.capture.spool import Spool
from brain.channels.capabilities import ChannelName
from brain.locales import Translator
from brain.locales.detection import guess_language
from brain.owners import Owners
from brain.readers.faults import FileFault, PermanentFailure, TransientFailure, explain
from brain.store import Bell, Store, retry
from brain.store.bell import Listener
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
# A smaller voice message is taken for the owner's voice alone. Telling voices apart costs extra.
OWN_VOICE_MAX_BYTES = 200_000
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
        download: Callable[[str], Awaitable[bytes]] | None,  # None if all its files are spooled.
        transcribe: Callable[[Path, bool], Awaitable[Transcript]],
        owners: Owners,
    ) -> None:
        self._owners = owners
        self._store, self._vault, self._i18n = store, vault, i18n
        self._channel, self._download, self._transcribe = channel, download, transcribe
        self._files, self._entries = Files(store), Entries(store)
        self._spool, self._converter = Spool(store), Converter(store, vault)
        self._attachments = Attachments(store, vault)
        self._running: dict[FileStep, dict[int, asyncio.Task[None]]] = {s: {} for s in FileStep}
        self._has_worked = False

    @cached_property
    def _listener(self) -> Listener:
        return self._store.listen(Bell.FETCHER, self._channel)

    async def step(self) -> None:
        listener = self._listener
        if presence.is_away(self._vault.root, self._store):
            await listener.wait(self._store.clock.now() + AWAY_SECONDS)
            return
        next_due = self._start_what_is_due()
        if self._has_worked and not any(self._running.values()):
            self._has_worked = False
            _release_memory()
        await listener.wait(next_due)

    async def drain(self) -> None:
        """Do all that is due now, and return. It is for a process that does not stay."""
        while not presence.is_away(self._vault.root, self._store):
            self._start_what_is_due()
            if not (tasks := [task for each in self._running.values() for task in each.values()]):
                return
            for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                task.result()

    def _start_what_is_due(self) -> float | None:
        """Start as many files as there is room for; return when the next is due."""
        now, later = self._store.clock.now(), []
        for step, running in self._running.items():
            for file in self._files.soonest(self._channel, step, CONCURRENCY[step]):
                if file.due_at and file.due_at > now:
                    later.append(file.due_at)
                elif file.id not in running and len(running) < CONCURRENCY[step]:
                    running[file.id] = asyncio.create_task(self._advance(step, file))
        return min(later, default=None)

    async def _advance(self, step: FileStep, file: File) -> None:
        with self._owners.serving(file.address):
            await self._take_step(step, file)

    async def _take_step(self, step: FileStep, file: File) -> None:
        work = {FileStep.DOWNLOAD: self._download_file, FileStep.TRANSCRIBE: self._transcribe_file}
        try:
            await work.get(step, self._make_version)(file)
        except PermanentFailure as error:
            log.info("%s of file %d is given up: %s", step, file.id, error.fault)
            self._give_up(file, error.fault)
        except TransientFailure as error:
            log.warning("%s of file %d failed: %s", step, file.id, error.fault)
            known = error.fault is not FileFault.DELAYED
            self._postpone(file, self._explain(file, error.fault) if known else "")
        except Exception as error:
            log.warning("%s of file %d failed", step, file.id, exc_info=True)
            self._postpone(
                file, self._i18n.translate(error) if isinstance(error, VaultError) else ""
            )
        finally:
            del self._running[step][file.id]
            self._has_worked = True
        self._store.ring(Bell.FETCHER, self._channel)

    async def _download_file(self, file: File) -> None:
        is_here = self._spool.holds(file.source)
        if self._download and not is_here:
            content = await self._download(file.source)
        else:
            content = await asyncio.to_thread(self._spool.place_of(file.source).read_bytes)
        path = await asyncio.to_thread(self._write_to_vault, file, content)
        with self._store.transaction():
            self._attachments.plan_version(file, path, content)
            self._files.mark_saved(file)
            self._entries.file_changed(file.entry_id)
        if is_here:
            self._spool.remove(file.source)

    async def _transcribe_file(self, file: File) -> None:
        recording = self._vault.root / file.path
        is_own = self._entries.get(file.entry_id).trust is Trust.OWNER
        is_large = (await asyncio.to_thread(recording.stat)).st_size > OWN_VOICE_MAX_BYTES
        text, doubt, passages = await self._transcribe(recording, is_large or not is_own)
        shown = f"{text[:SHOWN_MAX_CHARS]}…" if len(text) > SHOWN_MAX_CHARS else text
        paragraphs = meetings.paragraphs(passages) or [meetings.Passage(0, text)]
        is_meeting = meetings.is_meeting(paragraphs, is_own)
        with self._store.transaction():
            if is_own and not doubt and not is_meeting:
                self._i18n.follow(guess_language(text))
            if is_meeting:
                text = meetings.transcript(self._i18n, paragraphs)
                shown = meetings.summary(self._i18n, paragraphs)
                self._attachments.plan_transcript(file)
            elif len(paragraphs) > 1 and len(text) > meetings.MIN_CHARS:
                text = "\n\n".join(paragraph.text for paragraph in paragraphs)
            if doubt:
                shown = f"{self._explain(file, doubt)}\n\n{shown}"
            shown_in = self._tell(file, shown, folded=True) if text else None
            self._files.mark_transcribed(file, text, doubt, shown_in)
            self._entries.file_changed(file.entry_id)

    async def _make_version(self, file: File) -> None:
        """Make a file's version, a meeting's note or the copy of a page."""
        content, enclosures = await self._converter.convert(file)
        await asyncio.to_thread(self._write_to_vault, file, content)
        with self._store.transaction():
            for number, (source, name) in enumerate(enclosures):
                self._attachments.plan_enclosure(file, number, source, name)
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
            text += f" {self._explain(file, fault)}"
            if file.speech and fault is FileFault.OVER_DOWNLOAD_LIMIT:
                text += " " + i18n.gettext(
                    "For a transcript, cut the recording into smaller parts and send those. Or "
                    "copy it to the machine that I run on, and run `brain add --file PATH` there."
                )
            self._tell(file, text)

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
