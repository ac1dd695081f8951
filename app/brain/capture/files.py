"""The files of an entry: what is to be fetched for a message, and where each will be kept."""

import os
import posixpath
import re
import time
from enum import StrEnum, auto
from itertools import count
from pathlib import PurePosixPath
from sqlite3 import Row
from urllib.parse import unquote

from brain.capture.message import Message
from brain.home import Home
from brain.vault.names import numbered, safe_name, twin_of

MAX_PAGES = 5
DOCUMENTS = {
    *(".doc", ".docx", ".docm", ".odt", ".rtf", ".epub"),
    *(".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"),
    *(".ppt", ".pptx", ".pptm", ".pps", ".ppsx", ".odp"),
}
# Short enough to take a number and a second suffix, and still be a safe name.
MAX_STEM_BYTES = 140
# Claude Code would load such a file as instructions, from any folder in which it reads.
_INSTRUCTIONS = re.compile(r"(claude|agents).*\.md$", re.IGNORECASE)


class FileKind(StrEnum):
    SENT = auto()  # As the owner sent it.
    TEXT = auto()  # The text version of a document.
    PAGE = auto()  # The readable copy of a link.


class FileStep(StrEnum):
    DOWNLOAD = auto()
    TRANSCRIBE = auto()
    CONVERT = auto()
    COPY_PAGE = auto()


def plan(home: Home, entry: int, message: Message) -> None:
    """Queue what the message needs. Names are chosen now, so that the entry can embed them."""
    sent = home.local(message.sent_at)

    def add(role: FileKind, identity: str, name: str, **columns: object) -> None:
        known = "SELECT 1 FROM files WHERE entry_id = ? AND message_id = ? AND identity = ?"
        if not home.store.row(known, entry, message.id, identity):
            path = f"{home.vault.attachment_folder(sent.date())}/{file_name(name)}"
            _queue(home, entry, message.id, role, path, identity=identity, **columns)

    for file in message.attachments:
        add(
            FileKind.SENT,
            file.identity,
            file.name or f"{file.kind}-{sent:%H%M%S}{file.suffix}",
            source=file.source,
            step=FileStep.DOWNLOAD,
            speech=file.speech,
            essential=not message.text and not message.album,
        )
    for link in message.links[:MAX_PAGES]:
        add(FileKind.PAGE, link, _page_name(link), source=link, step=FileStep.COPY_PAGE)


def plan_text_version(home: Home, file: Row, path: str) -> None:
    if PurePosixPath(path).suffix.lower() in DOCUMENTS:
        columns = {"identity": file["identity"], "source": path, "step": FileStep.CONVERT}
        _queue(home, file["entry_id"], file["message_id"], FileKind.TEXT, f"{path}.md", **columns)


def file_name(wanted: str) -> str:
    name = PurePosixPath(safe_name(wanted))
    stem, suffix = (name.stem, name.suffix) if len(name.suffix.encode()) < 16 else (name.name, "")
    short = safe_name(stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore") + suffix)
    return f"_{short}" if _INSTRUCTIONS.match(short) else short


def free_path(home: Home, wanted: str) -> str:
    """A name that is neither in use nor promised to another file."""
    alike = "SELECT path FROM files WHERE path BETWEEN ?1 AND ?1 || char(0x10FFFF)"
    promised = {row[0].lower() for row in home.store.rows(alike, posixpath.splitext(wanted)[0])}
    return next(
        path
        for path in (numbered(wanted, number) for number in count(1))
        if path.lower() not in promised and not os.path.lexists(home.vault.root / path)
    )


def place_for(home: Home, file: Row, content: bytes) -> str:
    """The name that the file was promised or, if something else has taken it since, another."""
    path: str = file["path"]
    while _taken(home, path, content):
        with home.store.transaction():
            path = free_path(home, path)
            home.store.update("files", file["id"], path=path)
    return path


def _taken(home: Home, path: str, content: bytes) -> bool:
    place = home.vault.root / path
    if place.is_file():
        return place.read_bytes() != content
    return twin_of(place) is not None


def _page_name(link: str) -> str:
    """From the address alone: a title would put the page's words among the owner's."""
    address = re.sub(r"^\w+://([^/]*@)?(www\.)?|[?#].*", "", link)
    return "-".join(re.findall(r"[\w.]+", unquote(address)))[:80] + ".md"


def _queue(
    home: Home, entry: int, message: int, role: FileKind, path: str, **columns: object
) -> None:
    home.store.insert(
        "files",
        entry_id=entry,
        message_id=message,
        role=role,
        path=free_path(home, path),
        due_at=time.time(),
        **columns,
    )
    home.store.ring("files")
