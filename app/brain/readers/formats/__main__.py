"""The process that reads one file."""

import json
import os
import stat

from brain.readers import formats, serve
from brain.readers.faults import FILE_MEGABYTES, FileFault, PermanentFailure, TransientFailure


def read(path: str, form: str, zone: str, ocr: str) -> str:
    source = formats.Source(path, _content(path), zone, ocr)
    if form == "pages":
        return json.dumps(formats.read(source), ensure_ascii=False)
    from brain.vault.markdown.active import inert  # Slow to import.

    return inert(formats.markdown(source))


def _content(path: str) -> bytes:
    try:
        # A link could lead out of the vault, and a pipe would never end.
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise PermanentFailure(FileFault.UNREADABLE)
            if status.st_size > FILE_MEGABYTES << 20:
                raise PermanentFailure(FileFault.LARGE_FILE)
            return file.read()
    except OSError:
        raise TransientFailure(FileFault.DELAYED) from None


if __name__ == "__main__":
    serve(read, seconds=60, megabytes=512)
