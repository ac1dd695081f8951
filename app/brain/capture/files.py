"""The `files` table: what is fetched or made for an entry before the agent sees it."""

import math
from enum import StrEnum, auto

from brain.channels.capabilities import ChannelName
from brain.readers.faults import FileFault
from brain.store import Bell, retry
from brain.store.origin import Address
from brain.store.table import ChatRecord, Table


class FileKind(StrEnum):
    SENT = auto()  # As the owner sent it.
    TEXT = auto()  # The version of a file that the agent can read: a note or a JPEG.
    TRANSCRIPT = auto()  # The note that holds a meeting's transcript.
    PAGE = auto()  # The readable copy of a link.


class FileStep(StrEnum):
    DOWNLOAD = auto()
    TRANSCRIBE = auto()
    CONVERT = auto()
    COPY_PAGE = auto()


class File(ChatRecord, frozen=True):
    entry_id: int
    message_id: int
    kind: FileKind
    identity: str  # Of the attachment or link that it stems from.
    source: str
    path: str
    speech: bool
    essential: bool  # Without it the entry has nothing to say.
    step: FileStep | None  # What is left to do.
    transcript: str | None
    fault: FileFault | None  # Why it was set aside or given up, or its transcript is in doubt.
    failures: int
    due_at: float | None  # None if an earlier release left it for /retry.

    @property
    def holds_up_entry(self) -> bool:
        """Whether its entry must wait for it. Once set aside, only an essential file counts."""
        return self.step is not None and (self.essential or self.fault is None)


class Files(Table[File]):
    name, record = "files", File

    def of_entry(self, entry_id: int) -> list[File]:
        return self._select("entry_id = ? ORDER BY id", entry_id)

    def has(self, entry_id: int, message_id: int, identity: str) -> bool:
        same = "entry_id = ? AND message_id = ? AND identity = ?"
        return self._count(same, entry_id, message_id, identity) > 0

    def unfinished(self) -> list[File]:
        return self._select("step IS NOT NULL")

    def soonest(self, channel: ChannelName, step: FileStep, count: int) -> list[File]:
        condition = "step = ? AND due_at IS NOT NULL AND channel = ? ORDER BY due_at, id LIMIT ?"
        return self._select(condition, step, channel, count)

    def shown_in(self, outgoing_id: int) -> File | None:
        """Return the recording whose transcript this row of the outbox showed."""
        return self._first("shown_in = ?", outgoing_id)

    def latest_transcript(self, address: Address) -> File | None:
        """Return the last meeting's note from this chat or, for a terminal, from any."""
        chat = address.chat if address.capabilities.is_persistent else None
        condition = "kind = ? AND channel = ? AND chat = coalesce(?, chat) ORDER BY id DESC"
        return self._first(condition, FileKind.TRANSCRIPT, address.channel, chat)

    def next_due(self, channel: ChannelName) -> float | None:
        sql = "SELECT min(due_at) FROM files WHERE step IS NOT NULL AND channel = ?"
        due: float | None = self._store.value(sql, channel)
        return due

    def paths_from(self, start: str) -> list[str]:
        sql = "SELECT path FROM files WHERE path BETWEEN ?1 AND ?1 || char(0x10FFFF)"
        return [path for (path,) in self._store.rows(sql, start)]

    def add(
        self,
        origin: Address,
        entry_id: int,
        message_id: int,
        kind: FileKind,
        identity: str,
        source: str,
        path: str,
        *,
        speech: bool = False,
        essential: bool = False,
    ) -> None:
        self._insert(
            **origin._asdict(),
            entry_id=entry_id,
            message_id=message_id,
            kind=kind,
            identity=identity,
            source=source,
            path=path,
            speech=speech,
            essential=essential,
            step=_FIRST_STEP[kind],
            due_at=self._now(),
        )
        self._store.ring(Bell.FETCHER, origin.channel)

    def rename(self, file: File, path: str) -> None:
        self._update(file.id, path=path)

    def mark_saved(self, file: File) -> None:
        """Record that it is in the vault. A recording goes on to be transcribed."""
        step = FileStep.TRANSCRIBE if file.speech else None
        self._update(file.id, step=step, fault=None, failures=0)

    def mark_transcribed(
        self, file: File, transcript: str, doubt: FileFault | None, shown_in: int | None
    ) -> None:
        done = {"step": None, "fault": doubt, "failures": 0}
        self._update(file.id, transcript=transcript, shown_in=shown_in, **done)

    def give_up(self, file: File, fault: FileFault) -> None:
        self._update(file.id, step=None, fault=fault, failures=0)

    def postpone(self, file: File) -> None:
        """Set its next try. The tries never end, since nothing else would fetch it."""
        failures = file.failures + 1
        due_at = self._now() + retry.outage_delay(failures, longest=math.inf)
        self._update(file.id, failures=failures, due_at=due_at)

    def set_aside(self, file: File) -> None:
        """Let its entry go on without it, while it is still being tried."""
        self._update(file.id, fault=FileFault.DELAYED)

    def retry_all(self) -> None:
        self._store.run("UPDATE files SET due_at = ? WHERE step IS NOT NULL", self._now())
        for channel in ChannelName:
            self._store.ring(Bell.FETCHER, channel)


_FIRST_STEP = {
    FileKind.SENT: FileStep.DOWNLOAD,
    FileKind.TEXT: FileStep.CONVERT,
    FileKind.TRANSCRIPT: FileStep.CONVERT,
    FileKind.PAGE: FileStep.COPY_PAGE,
}
