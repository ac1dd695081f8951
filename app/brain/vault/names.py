"""File names that work in links and on every device that Obsidian syncs to."""

import os
import posixpath
import re
import unicodedata
from pathlib import Path, PurePosixPath

# Well under the usual 255, to leave room for the suffix of a sync conflict.
MAX_BYTES = 180
_FORBIDDEN = re.compile(r'[\\/:*?<>"|#^\[\]\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]|%%')
_RESERVED = re.compile(r"(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    """The nearest portable name. A name that is fine comes back unchanged."""
    name = _FORBIDDEN.sub("-", unicodedata.normalize("NFC", name)).strip(". ") or "file"
    if _RESERVED.match(name):
        name = f"_{name}"
    if len(name.encode()) > MAX_BYTES:
        suffix = PurePosixPath(name).suffix[:12]
        room = MAX_BYTES - len(suffix.encode())
        name = name.encode()[:room].decode(errors="ignore").rstrip(". ") + suffix
    return name


def twin_of(file: Path) -> str | None:
    """The name of whatever in this file's folder a phone or a Mac would take for it."""
    if os.path.lexists(file):
        return file.name
    siblings = os.listdir(file.parent) if file.parent.is_dir() else []
    # Folded all at once, since a day's folder may get hundreds of photos.
    twins = dict(zip(_fold("/".join(siblings)).split("/"), siblings, strict=False))
    return twins.get(_fold(file.name))


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def numbered(path: str, number: int) -> str:
    """`a/b.md`, `a/b-2.md`, `a/b-3.md`, ..."""
    stem, suffix = posixpath.splitext(path)
    return path if number == 1 else f"{stem}-{number}{suffix}"
