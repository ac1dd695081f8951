"""Makes the content of what is put beside an entry's files: versions, transcripts and pages."""

from collections.abc import Sequence
from typing import NamedTuple

from brain.capture.files import File, FileKind, Files
from brain.capture.spool import Spool
from brain.readers import process, versions
from brain.readers.files import FileReader
from brain.readers.formats import format_of
from brain.store import Store
from brain.vault.layout import Vault

# A mail may hold mails, so the limit is on all of an entry's files.
MAX_FILES = 50


class Converted(NamedTuple):
    content: bytes
    enclosures: Sequence[tuple[str, str]] = ()  # The source and name of a mail's attachments.


class Converter:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._root, self._files, self._spool = vault.root, Files(store), Spool(store)
        self._reader = FileReader(store.clock.zone, "off")

    async def convert(self, file: File) -> Converted:
        if file.kind is FileKind.PAGE:
            # After a crash the copy may be there already, and the page may read differently by now.
            if (copy := self._root / file.path).is_file():
                return Converted(copy.read_bytes())
            text = await process.read("page", link=file.source)
            return Converted(versions.text_version(file.source, text))
        original, enclosures = self._root / file.source, []
        if file.path.endswith(versions.JPEG):
            return Converted(await self._reader.jpeg_of(original))
        if file.kind is FileKind.TRANSCRIPT:
            of_entry = self._files.of_entry(file.entry_id)
            text = next(each.transcript or "" for each in of_entry if each.path == file.source)
        elif format_of(file.source) == "mail":
            room = max(MAX_FILES - len(self._files.of_entry(file.entry_id)), 0)
            start = self._spool.source(f"{file.id}-")
            text, names = await self._reader.unpack(original, self._spool.place_of(start), room)
            enclosures = [(f"{start}{number}", name) for number, name in enumerate(names)]
        else:
            text = await self._reader.markdown_of(original)
        return Converted(versions.text_version(f"[[{file.source}]]", text), enclosures)
