"""Versions: what capture puts beside a sent file that the agent cannot read as it is.

A text version is a note, so its words are found like any note's. Its file need not be read again.
"""

import json
from pathlib import Path

from brain.readers.formats import format_of

# Enough for the longest path.
_HEAD_BYTES = 8192


def suffix_for(name: str) -> str | None:
    """Return what is added to a sent file's name to name its version, if it needs one."""
    if format_of(name) in ("office", "invitation") or name.lower().endswith(".md.txt"):
        return ".md"
    return None


def text_version(source: str, text: str) -> bytes:
    """Return the note that holds the text of `source`: an address, or a link to a file."""
    return f"---\nsource: {json.dumps(source, ensure_ascii=False)}\n---\n{text.strip()}\n".encode()


def has_version(file: Path) -> bool:
    """Whether the file's words are in a version beside it, and so would be found twice.

    The owner's own `Paper.pdf.md` is not one, since it does not name the file as its source.
    """
    try:
        with open(f"{file}.md", "rb") as note:
            head = note.read(_HEAD_BYTES).decode(errors="replace").splitlines()[:2]
    except OSError:
        return False
    return len(head) == 2 and head[1].startswith("source: ") and f"{file.name}]]" in head[1]
