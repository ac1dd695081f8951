"""The text of an office document, as Markdown."""

import io
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import anydoc

from brain.capture.faults import UNPACKED_MEGABYTES, Fault, Hopeless
from brain.capture.markdown import inert
from brain.capture.readers import serve


def read(path: str) -> str:
    return convert(Path(path).read_bytes())


def convert(content: bytes) -> str:
    with suppress(BadZipFile), ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > UNPACKED_MEGABYTES << 20:
            raise Hopeless(Fault.EXPANDS)
    try:
        # Its other choice of OCR would upload the document.
        text = anydoc.to_markdown_bytes(content, ocr="reject")
    except anydoc.EncryptedError:
        raise Hopeless(Fault.LOCKED) from None
    except anydoc.ResourceLimitError:
        raise Hopeless(Fault.TOO_COSTLY) from None
    except anydoc.NeedsOcrError:
        raise Hopeless(Fault.NO_TEXT) from None
    except anydoc.ConvertError:
        raise Hopeless(Fault.UNREADABLE) from None
    if not text.strip():
        raise Hopeless(Fault.NO_TEXT)
    return inert(text)


if __name__ == "__main__":
    serve(read, seconds=60, megabytes=512)
