"""Versions: what capture puts beside a sent file that the agent cannot read as it is.

A version is a note or a JPEG. Its words are found like any other's, so its file need not be read.
"""

import json
import os
from pathlib import Path

from brain.readers.formats import format_of

NOTE, JPEG = ".md", ".jpg"
# The model cannot be shown these.
_UNSEEN_PICTURES = (".heic", ".heif", ".avif", ".bmp")
# Enough for the longest path.
_HEAD_BYTES = 8192


def suffix_for(name: str, content: bytes) -> str | None:
    """Return what is added to a sent file's name to name its version, if it needs one."""
    if name.lower().endswith(_UNSEEN_PICTURES):
        return JPEG
    format = format_of(name)
    if format == "plain":
        return NOTE if name.lower().endswith(".md.txt") or not _is_utf_8(content) else None
    return None if format in (None, "pdf", "picture", "archive") else NOTE


def _is_utf_8(content: bytes) -> bool:
    try:
        return "\0" not in content.decode()
    except UnicodeDecodeError:
        return False


def text_version(source: str, text: str) -> bytes:
    """Return the note that holds the text of `source`: an address, or a link to a file."""
    text = text.replace("\0", "\ufffd")  # With one, grep and git would take the note for binary.
    return f"---\nsource: {json.dumps(source, ensure_ascii=False)}\n---\n{text.strip()}\n".encode()


def has_version(file: Path) -> bool:
    """Whether the file's words are in a version beside it, and so would be found twice.

    The owner's own `Paper.pdf.md` is not one, since it does not name the file as its source.
    """
    if file.name.lower().endswith(_UNSEEN_PICTURES):
        return os.path.isfile(f"{file}{JPEG}")
    try:
        with open(f"{file}{NOTE}", "rb") as note:
            head = note.read(_HEAD_BYTES).decode(errors="replace").splitlines()[:2]
    except OSError:
        return False
    return len(head) == 2 and head[1].startswith("source: ") and f"{file.name}]]" in head[1]
