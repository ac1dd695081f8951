"""Files from a terminal: finds those that were dropped into it, takes them in, and fetches."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from brain.capture.files import Files
from brain.capture.message import Attachment, kind_of
from brain.capture.spool import Spool
from brain.channels.capabilities import ChannelName
from brain.errors import BrainError, Translatable, os_reason
from brain.home import Home
from brain.lock import locked
from brain.readers.faults import FILE_MEGABYTES, FileFault, explain
from brain.readers.formats import format_of
from brain.store.entries import Entry
from brain.text import printable

# A path as a terminal types it for a dropped file: in quotes, with backslashes, or as an address.
_PATH = re.compile(
    r"""(?<!\S)(?:'(?P<single>~?/(?:[^'\n]|'\\'')+)'|"(?P<double>~?/[^"\n]+)"|"""
    r"""file://(?P<address>/\S+)|(?P<bare>~?/(?:\\.|[^\s\\])+))(?!\S)"""
)


def take_in(home: Home, paths: Sequence[Path]) -> list[Attachment]:
    """Copy files into the spool: all of them or, if one is refused, none."""
    spool, taken = Spool(home.store), list[Attachment]()
    try:
        for path in paths:
            taken.append(spool.attach(path.name, _content_of(path)))
    except BaseException:
        for each in taken:
            spool.remove(each.source)
        raise
    return taken


def _content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read((FILE_MEGABYTES << 20) + 1)
    except OSError as error:
        raise BrainError(
            Translatable("Cannot read {path}: {reason}.", path=path, reason=os_reason(error))
        ) from None
    if len(content) > FILE_MEGABYTES << 20:
        raise BrainError(
            Translatable("{path} is over the limit of {size} MB.", path=path, size=FILE_MEGABYTES)
        )
    if not content:
        raise BrainError(Translatable("The file {name} is empty.", name=path))
    return content


def dropped(text: str, known: Sequence[Path]) -> tuple[str, list[Path]]:
    """Return a message without the paths of the files that were dropped into it, and those.

    Among other words, only a document, picture or recording counts, and none in the `known`
    folders. So talk of `/etc/hosts` or of a project's file copies nothing into the vault.
    """
    if os.path.isabs(whole := os.path.expanduser(text)) and os.path.isfile(whole):
        return "", [Path(whole)]
    has_words, paths = bool(_PATH.sub("", text).strip()), []

    def take(found: re.Match[str]) -> str:
        path = Path(os.path.expanduser(_unescaped(found)))
        is_meant = not has_words or (
            _is_document(path.name) and not any(map(path.is_relative_to, known))
        )
        if not (is_meant and os.path.isfile(path)):
            return found[0]
        paths.append(path)
        return ""

    # A paste of many lines, such as a log, names files that nobody means to send.
    rest = text if has_words and "\n" in text else _PATH.sub(take, text)
    return rest.strip(), list(dict.fromkeys(paths))


def _unescaped(found: re.Match[str]) -> str:
    if found["single"]:
        return found["single"].replace("'\\''", "'")
    if found["address"]:
        return unquote(found["address"])
    return found["double"] or re.sub(r"\\(.)", r"\1", found["bare"])


def _is_document(name: str) -> bool:
    is_table_or_text = name.lower().endswith((".csv", ".tsv", ".txt"))
    is_document = format_of(name) not in (None, "plain", "html", "archive")
    return is_table_or_text or is_document or kind_of(name) != "document"


def remarks(home: Home, entry: Entry) -> Iterator[str]:
    """Say what is missing of an entry's files, or in doubt."""
    for file in Files(home.store).of_entry(entry.id):
        if fault := FileFault.DELAYED if file.step else file.fault:
            reason = explain(home.i18n, fault, file.address.capabilities)
            yield printable(f"{file.path}: {reason}")


async def fetch(home: Home) -> None:
    """Save, transcribe and convert the terminals' files that are due, as a channel's unit would."""
    import asyncio  # Slow to import, and text has no need of these.

    from brain.capture.fetcher import Fetcher
    from brain.capture.speech import Transcript

    async def transcribe(recording: Path, speakers: bool) -> Transcript:
        return await home.transcriber.transcribe(recording, speakers)

    fetcher = Fetcher(
        home.store, home.vault, home.i18n, ChannelName.TERMINAL, None, transcribe, home.owners
    )
    (folder := Spool(home.store).folder).mkdir(exist_ok=True)
    while True:
        try:
            with locked(folder, wait=False):
                await fetcher.drain()
            break
        except BlockingIOError:
            await asyncio.sleep(0.1)
    await asyncio.to_thread(home.daily_writer.write)
