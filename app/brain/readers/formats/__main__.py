"""The process that reads one file."""

import base64
import json
import os
import stat
from collections.abc import Callable
from pathlib import Path

from brain.readers import formats, open_file, serve
from brain.readers.faults import FILE_MEGABYTES, FileFault, PermanentFailure, TransientFailure


def read(path: str, form: str, zone: str = "UTC", ocr: str = "off", **details: str) -> str:
    source = formats.Source(path, _content(path), zone, ocr)
    with formats.refusing_damage():
        return _FORMS[form](source, **details)


def _pages(source: formats.Source) -> str:
    return json.dumps(formats.read(source), ensure_ascii=False)


def _markdown(source: formats.Source) -> str:
    from brain.vault.markdown.active import inert  # Slow to import.

    return inert(formats.markdown(source))


def _jpeg(source: formats.Source) -> str:
    from brain.readers.formats import picture

    return base64.b64encode(picture.as_jpeg(source.content)).decode()


def _unpacked(source: formats.Source, prefix: str, room: str) -> str:
    """Write a mail's attachments to `prefix` plus a number; return its text and their names."""
    from brain.readers.formats import mail
    from brain.vault import disk
    from brain.vault.markdown.active import inert

    text, attachments = mail.parse(source.content)
    kept = attachments[: int(room)]
    if kept != attachments:
        text += f"\n\n(Only the first {len(kept)} attachments are saved as files of their own.)"
    for number, attached in enumerate(kept):
        try:
            disk.place(Path(f"{prefix}{number}"), attached.content)
        except OSError:
            raise TransientFailure(FileFault.DELAYED) from None
    return json.dumps([inert(text), [attached.name for attached in kept]], ensure_ascii=False)


_FORMS: dict[str, Callable[..., str]] = {
    "pages": _pages,
    "markdown": _markdown,
    "jpeg": _jpeg,
    "unpacked": _unpacked,
}


def _content(path: str) -> bytes:
    try:
        with open_file(path) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise PermanentFailure(FileFault.UNREADABLE)
            if status.st_size > FILE_MEGABYTES << 20:
                raise PermanentFailure(FileFault.LARGE_FILE)
            return file.read()
    except OSError:
        raise TransientFailure(FileFault.DELAYED) from None


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Or numpy sets memory aside for every core.
    serve(read, seconds=60, megabytes=512)
