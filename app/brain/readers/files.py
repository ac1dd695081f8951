"""Gives the words of any file, page by page. The reading is done by `formats`, in a child."""

import base64
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from brain.readers import open_file, process
from brain.readers.faults import FileFailure, FileFault
from brain.readers.formats import FileText, Page, format_of

SHORT_BYTES = 2**20


@dataclass(frozen=True)
class FileReader:
    zone: ZoneInfo  # In which an invitation's times are given.
    ocr_languages: str  # As Tesseract names them, or "off".

    async def text_of(self, file: Path) -> FileText:
        """Return a file's words, which are outside text, and the reason for any that are missing.

        Only the fault `DELAYED` is worth another try. OCR takes a second or two for each page.
        """
        if (text := _short_text(file)) is not None:
            return FileText.unpaged(text)
        try:
            pages, fault = json.loads(await self._read(file, "pages", ocr=self.ocr_languages))
        except FileFailure as failure:
            return FileText([], failure.fault)
        return FileText([Page(*page) for page in pages], fault and FileFault(fault))

    async def markdown_of(self, file: Path) -> str:
        """Return a file's words as Markdown that is safe in a note, or raise `FileFailure`.

        Somebody waits for this, so there is no OCR.
        """
        return await self._read(file, "markdown")

    async def jpeg_of(self, picture: Path) -> bytes:
        return base64.b64decode(await self._read(picture, "jpeg"))

    async def unpack(self, mail: Path, prefix: Path, room: int) -> tuple[str, list[str]]:
        """Return a mail's own words as `markdown_of` would, and the names of its attachments.

        The first `room` of them are written to `prefix`, followed by 0, 1 and so on.
        """
        answer = await self._read(mail, "unpacked", prefix=str(prefix), room=str(room))
        text, names = json.loads(answer)
        return text, names

    async def _read(self, file: Path, form: str, **details: str) -> str:
        return await process.read(
            "formats", path=str(file), form=form, zone=self.zone.key, **details
        )


def _short_text(file: Path) -> str | None:
    """Return a short plain text in UTF-8. It needs no library, and so is not worth a process."""
    with suppress(OSError, UnicodeError), open_file(file) as opened:
        content = opened.read(SHORT_BYTES)
        is_plain = format_of(file.name, content) == format_of("", content) == "plain"
        if is_plain and len(content) < SHORT_BYTES:
            return content.decode("utf-8-sig")
    return None
