"""Recognises a file by its content, since another file may have taken its name."""

import hashlib
import os
import re
import stat
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from brain.vault.layout import NOTE_LIMIT

SAMPLES = 16
_SAMPLE = re.compile(rb"\S[^\r\n]{0,11}")


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def head_of(file: Path | str) -> bytes:
    """Read all of a note, or as much of a larger file as is needed to recognise it."""
    with open(file, "rb") as stream:
        # Asked for the limit at once, Python would set aside that much for each small note.
        return stream.read(NOTE_LIMIT if os.fstat(stream.fileno()).st_size > NOTE_LIMIT else -1)


class Fingerprint(BaseModel, frozen=True, defer_build=True):
    """A file's size and digest, and a few short samples that outlast an edit."""

    size: int
    digest: str
    samples: list[str]  # Bytes, as Latin-1.

    @classmethod
    def of(cls, content: bytes, count: int = SAMPLES) -> Self:
        content = content[:NOTE_LIMIT]
        starts = {len(content) * n // count for n in range(count)}
        found = (_SAMPLE.search(content, start) for start in sorted(starts))
        samples = [match[0].decode("latin-1") for match in found if match]
        return cls(size=len(content), digest=digest_of(content), samples=samples)

    def matches(self, content: bytes) -> bool:
        return len(content) == self.size and digest_of(content) == self.digest

    def resembles(self, content: bytes) -> bool:
        """Return whether most of the file is still in `content`."""
        kept = [sample for sample in self.samples if sample.encode("latin-1") in content]
        return 2 * sum(map(len, kept)) > sum(map(len, self.samples))


class FileFinder:
    """Looks for files by their content, outside hidden folders. It lists the vault only once."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def has(self, fingerprint: Fingerprint) -> bool:
        files = self._by_size[fingerprint.size] if fingerprint.size else []
        return any(fingerprint.matches(head_of(file)) for file in files)

    @cached_property
    def _by_size(self) -> dict[int, list[str]]:
        found = defaultdict(list)
        for folder, folders, names in os.walk(self._root):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for file in (f"{folder}/{name}" for name in names if not name.startswith(".")):
                with suppress(OSError):
                    status = os.lstat(file)
                    if stat.S_ISREG(status.st_mode) and os.access(file, os.R_OK):
                        found[min(status.st_size, NOTE_LIMIT)].append(file)
        return found
