"""Holds a file that is already on this machine, until it has been written to the vault.

That is one from a terminal or a browser, or an attachment of a mail.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from brain.capture.files import Files
from brain.capture.message import Attachment, kind_of
from brain.store import Store
from brain.text import encodable
from brain.vault import disk

# The start of a file's `source`, by which it is told from one that a channel must download.
_MARK = "spool:"


class Spool:
    def __init__(self, store: Store) -> None:
        self._store, self.folder = store, store.path.parent / "spool"

    def add(self, content: bytes) -> str:
        """Store a file so that it survives a power cut; return its source."""
        source = self.source(secrets.token_hex())
        disk.place(self.place_of(source), content)
        return source

    def attach(self, name: str, content: bytes) -> Attachment:
        """Store a file, and return it as an attachment of a message."""
        source, kind, name = self.add(content), kind_of(name), encodable(name)
        speech = kind in ("audio", "video")
        return Attachment(source=source, identity=source, kind=kind, name=name, speech=speech)

    def source(self, name: str) -> str:
        return _MARK + name

    def holds(self, source: str) -> bool:
        return source.startswith(_MARK)

    def place_of(self, source: str) -> Path:
        return self.folder / Path(source.removeprefix(_MARK)).name

    def remove(self, source: str) -> None:
        self.place_of(source).unlink(missing_ok=True)

    def prune(self, before: float) -> None:
        """Remove the old files that a crash left behind, and that no entry waits for."""
        wanted = {self.place_of(file.source) for file in Files(self._store).unfinished()}
        for place in set(self.folder.glob("*")) - wanted:
            with suppress(FileNotFoundError):
                if place.stat().st_mtime < before:
                    place.unlink()
