"""Converts an office document to Markdown."""

import io
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import anydoc

from brain.capture.faults import UNPACKED_MEGABYTES, FileFault, PermanentFailure
from brain.capture.readers import serve
from brain.vault.markdown.active import inert


def read(path: str) -> str:
    if path.lower().endswith(".md.txt"):
        return inert(Path(path).read_text("utf-8-sig", errors="replace"))
    return convert(Path(path).read_bytes())


def convert(content: bytes) -> str:
    with suppress(BadZipFile), ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > UNPACKED_MEGABYTES << 20:
            raise PermanentFailure(FileFault.EXPANDS)
    try:
        # OCR is off, because anydoc would upload the document for it.
        text = anydoc.to_markdown_bytes(content, ocr="reject")
    except anydoc.EncryptedError:
        raise PermanentFailure(FileFault.LOCKED) from None
    except anydoc.ResourceLimitError:
        raise PermanentFailure(FileFault.TOO_COSTLY) from None
    except anydoc.NeedsOcrError:
        raise PermanentFailure(FileFault.NO_TEXT) from None
    except anydoc.ConvertError:
        raise PermanentFailure(FileFault.UNREADABLE) from None
    if not text.strip():
        raise PermanentFailure(FileFault.NO_TEXT)
    return inert(text)


if __name__ == "__main__":
    serve(read, seconds=60, megabytes=512)
