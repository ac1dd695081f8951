"""Reads the files that wait, one at a time and the newest first, and indexes their words."""

import asyncio
import hashlib
import os
import time
from contextlib import suppress
from sqlite3 import Connection

from brain.lock import locked
from brain.memory.index import terms
from brain.memory.index.database import Index
from brain.memory.index.files.cache import TextCache
from brain.memory.index.parse import file_sections
from brain.memory.index.readings import MAX_TRIES, Waiting
from brain.memory.index.writing.rows import Indexer
from brain.readers import open_file
from brain.readers.faults import FILE_MEGABYTES, FileFault
from brain.readers.files import FileReader
from brain.readers.formats import FileText, format_of
from brain.readers.versions import has_version, suffix_for

# A search gives files this long. One that came within `FRESH_SECONDS` is worth waiting for.
HURRY_SECONDS, FRESH_SECONDS, POLL_SECONDS = 4, 10, 0.05
VERSION_SECONDS = 2


class Reader:
    def __init__(self, index: Index) -> None:
        self._index, self._cache = index, TextCache(index.folder)
        self._files = FileReader(index.clock.zone, index.ocr_languages)
        self._lock_file = index.folder / "texts.lock"
        self._lock_file.touch()

    def read_all(self) -> int:
        """Read every file that is due, and return how many. It can be stopped at any time."""
        index, count = self._index, 0
        while self._read_next():
            count += 1
        # After a refresh, so that the words of a file which was only moved are not dropped.
        waiting, digests = index.read(
            lambda db: (index.readings(db).missing().waiting, index.readings(db).digests())
        )
        if not waiting:
            self._cache.keep_only(digests)
        return count

    def read_in_a_hurry(self) -> None:
        """Read what a search can wait for. The rest is left to `read_all`."""
        index, end = self._index, time.monotonic() + HURRY_SECONDS
        while (left := end - time.monotonic()) > 0:
            try:
                if not self._read_next(left):
                    break
            except TimeoutError:
                break
            except BlockingIOError:  # Another process is reading.
                newest = index.read(lambda db: index.readings(db).newest_waiting(), refresh=False)
                if abs(index.clock.now() - newest) > FRESH_SECONDS:
                    break
                time.sleep(POLL_SECONDS)
        terms.keep_caches_small()

    def _read_next(self, seconds: float | None = None) -> bool:
        """Read one file; return whether one was due."""
        index = self._index

        def take(db: Connection) -> Waiting | None:
            readings, now = index.readings(db), index.clock.now()
            if file := readings.next_due(now, in_a_hurry=seconds is not None):
                readings.start(file, now)
            return file

        with locked(self._lock_file, wait=seconds is None):
            if not (file := index.write(take)):
                return False
            digest, text = self._text_of(file, seconds)
            if text.fault is not FileFault.DELAYED:
                index.write(lambda db: self._store(db, file, digest, text))
        return True

    def _text_of(self, file: Waiting, seconds: float | None) -> tuple[str, FileText]:
        place = self._index.vault.root / file.path
        self._await_version(file)
        if has_version(place):
            return "", FileText([])
        if file.tries >= MAX_TRIES:
            return "", FileText([], FileFault.UNREADABLE)
        digest = self._digest(file.path)
        if digest and (pages := self._cache.get(digest)) is not None:
            return digest, FileText(pages)
        text = asyncio.run(asyncio.wait_for(self._files.text_of(place), seconds))
        if digest and text.fault in (None, FileFault.NO_TEXT) and digest == self._digest(file.path):
            self._cache.put(digest, text.pages)
        return digest, text

    def _await_version(self, file: Waiting) -> None:
        """Give capture a moment to read a file that was just sent, so that it is not read twice."""
        index = self._index
        if index.vault.is_attachment(file.path) and suffix_for(file.path, b""):
            left = min(file.modified + VERSION_SECONDS - index.clock.now(), VERSION_SECONDS)
            end = time.monotonic() + left
            while time.monotonic() < end and not has_version(index.vault.root / file.path):
                time.sleep(POLL_SECONDS)

    def _digest(self, path: str) -> str:
        """Name all that a file's words depend on. It is empty for one that cannot be read."""
        with suppress(OSError), open_file(self._index.vault.root / path) as file:
            if os.fstat(file.fileno()).st_size <= FILE_MEGABYTES << 20:
                content = hashlib.file_digest(file, "sha256").hexdigest()
                return f"{content} {format_of(path)} {self._index.ocr_languages}"
        return ""

    def _store(self, db: Connection, file: Waiting, digest: str, text: FileText) -> None:
        if self._index.readings(db).finish(file, digest, text.fault) and text.pages:
            indexer = Indexer(db)
            indexer.put_words(file.path, file_sections(text.pages))
            indexer.finish()
