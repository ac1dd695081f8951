"""Converts an office document to Markdown."""

import io
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

import anydoc

from brain.readers.faults import UNPACKED_MEGABYTES, FileFault, PermanentFailure
from brain.readers.formats import FileText, Source


def read(source: Source) -> FileText:
    content = source.content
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
    return FileText.unpaged(text)
