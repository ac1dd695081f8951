"""Decides which files a message needs, and where in the vault each will be kept."""

import os
import posixpath
import re
from datetime import date
from itertools import count
from pathlib import PurePosixPath
from urllib.parse import unquote

from brain.capture.files import File, FileKind, Files
from brain.capture.message import Message
from brain.readers import versions
from brain.store import Store
from brain.vault.layout import Vault
from brain.vault.markdown import active
from brain.vault.names import numbered, safe_name, twin_of

MAX_PAGES = 5
# Short enough to take a number and a second suffix, and still be a safe name.
MAX_STEM_BYTES = 140
# Claude Code would load such a file as instructions, from any folder in which it reads.
_INSTRUCTIONS = re.compile(r"(claude|agents).*\.md$", re.IGNORECASE)


class Attachments:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._store, self._vault, self._files = store, vault, Files(store)

    def plan(self, entry_id: int, message: Message) -> None:
        """Queue what the message needs. Names are chosen now, so that the entry can embed them."""
        sent = self._store.clock.local(message.sent_at)

        def add(kind: FileKind, identity: str, source: str, name: str, **flags: bool) -> None:
            if not self._files.has(entry_id, message.id, identity):
                folder = self._vault.attachment_folder(sent.date())
                path = self._free_path(f"{folder}/{file_name(name)}")
                self._files.add(
                    message.origin, entry_id, message.id, kind, identity, source, path, **flags
                )

        essential = not message.text and not message.album
        for file in message.attachments:
            name = file.name or f"{file.kind}-{sent:%H%M%S}{file.suffix}"
            flags = {"speech": file.speech, "essential": essential}
            add(FileKind.SENT, file.identity, file.source, name, **flags)
        for link in message.links[:MAX_PAGES]:
            add(FileKind.PAGE, link, link, _page_name(link))

    def plan_version(self, file: File, path: str, content: bytes) -> None:
        """Queue the version of a file that has been saved at `path`, if it needs one."""
        if suffix := versions.suffix_for(path, content):
            self._plan_from(file, FileKind.TEXT, file.identity, path, path + suffix)

    def plan_transcript(self, recording: File) -> None:
        path = recording.path
        self._plan_from(recording, FileKind.TRANSCRIPT, recording.identity, path, f"{path}.md")

    def plan_enclosure(self, mail: File, number: int, source: str, name: str) -> None:
        """Queue an attachment of a mail, to be saved beside it as if it had been sent too."""
        path = posixpath.join(posixpath.dirname(mail.path), file_name(name))
        self._plan_from(mail, FileKind.SENT, f"{mail.identity}/{number}", source, path)

    def _plan_from(self, file: File, kind: FileKind, identity: str, source: str, path: str) -> None:
        whose = (file.address, file.entry_id, file.message_id)
        self._files.add(*whose, kind, identity, source, self._free_path(path))

    def place_for(self, file: File, content: bytes) -> str:
        """Return the path that the file was promised or, if that has been taken since, another."""
        path = file.path
        # If the vault was away when the message came, so was the setting that names the folder.
        folder, name = posixpath.split(path)
        wanted = self._vault.attachment_folder(date.fromisoformat(posixpath.basename(folder)))
        if wanted != folder and not os.path.lexists(self._vault.root / path):
            with self._store.transaction():
                self._files.rename(file, path := self._free_path(f"{wanted}/{name}"))
        if file.kind is FileKind.SENT and _would_act(path, content):
            # Its bytes are kept as they came, under a name that Obsidian does not draw.
            with self._store.transaction():
                path = self._free_path(f"{path}.txt")
                self._files.rename(file, path)
        while self._is_taken(path, content):
            with self._store.transaction():
                path = self._free_path(path)
                self._files.rename(file, path)
        return path

    def _free_path(self, wanted: str) -> str:
        """Return a path that is neither in use nor promised to another file."""
        promised = {path.lower() for path in self._files.paths_from(posixpath.splitext(wanted)[0])}
        return next(
            path
            for path in (numbered(wanted, number) for number in count(1))
            if path.lower() not in promised and not os.path.lexists(self._vault.root / path)
        )

    def _is_taken(self, path: str, content: bytes) -> bool:
        place = self._vault.root / path
        if place.is_file():
            return place.read_bytes() != content
        return twin_of(place) is not None


def file_name(wanted: str) -> str:
    """Return a name that is safe to link to and to sync, and is not read as instructions."""
    name = PurePosixPath(safe_name(wanted))
    stem, suffix = (name.stem, name.suffix) if len(name.suffix.encode()) < 16 else (name.name, "")
    short = safe_name(stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore") + suffix)
    return f"_{short}" if _INSTRUCTIONS.match(short) else short


def _would_act(path: str, content: bytes) -> bool:
    if not path.lower().endswith(active.RENDERED_SUFFIXES):
        return False
    text = content.decode(errors="replace")
    return bool(active.parts_of(text) or active.encoded_parts(path, text))


def _page_name(link: str) -> str:
    """Name a page by its address alone. A title would put the page's words among the owner's."""
    address = re.sub(r"^\w+://([^/]*@)?(www\.)?|[?#].*", "", link)
    return "-".join(re.findall(r"[\w.]+", unquote(address)))[:80] + ".md"
