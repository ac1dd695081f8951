"""Reads and compares file names, and makes ones that work in links and on every device."""

import os
import posixpath
import re
import time
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path, PurePosixPath

# Well under the usual 255, to leave room for the suffix of a sync conflict.
MAX_BYTES = 180
# File times move in ticks, and a second change within one tick would leave no trace.
TICK_NS = 20_000_000
_Listing = tuple[str, str]
_FORBIDDEN = re.compile(r'[\\/:*?<>"|#^\[\]\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]|%%')
_RESERVED = re.compile(r"(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)", re.IGNORECASE)


def name_of(path: str) -> str:
    """Return what a link calls the file: its name, less `.md`."""
    name = path.rpartition("/")[2]
    return name[:-3] if is_note(name) else name


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def starts_with_year(path: str) -> bool:
    """Return whether a file's name would read as a date, as that of a daily note does."""
    return name_of(path)[:4].isdecimal()


def is_hidden(path: str) -> bool:
    """Return whether a file's name, or that of a folder above it, starts with a dot."""
    return "/." in f"/{path}"


def fold(text: str) -> str:
    """Return the key by which Obsidian matches names: case and Unicode form do not count."""
    # The lower case of Σ depends on what follows it, and so on whether `.md` does.
    return unicodedata.normalize("NFC", text).lower().replace("ς", "σ")


def collision_key(name: str) -> str:
    """Return the key of names that some device cannot keep apart in one folder.

    It is wider than `fold`: a link to `Masse` does not find `Maße`, but a Mac has room for one.
    """
    return fold(name).casefold()


def safe_name(name: str) -> str:
    """Return the nearest portable name. A name that is fine comes back unchanged."""
    name = _FORBIDDEN.sub("-", unicodedata.normalize("NFC", name)).strip(". ") or "file"
    if _RESERVED.match(name):
        name = f"_{name}"
    if len(name.encode()) > MAX_BYTES:
        suffix = PurePosixPath(name).suffix[:12]
        room = MAX_BYTES - len(suffix.encode())
        name = name.encode()[:room].decode(errors="ignore").rstrip(". ") + suffix
    return name


def twin_of(file: Path) -> str | None:
    """Return the name of whatever in this file's folder a phone or a Mac would take for it."""
    return next(iter(_namesakes(file, collision_key, _listing)), None)


def spelling_of(file: Path) -> str | None:
    """Return how the disk spells this file's name, or None unless exactly one file fits."""
    names = _namesakes(file, fold, _recent_listing)
    if len(names) > 1:
        wanted = unicodedata.normalize("NFC", file.name)
        names = [name for name in names if unicodedata.normalize("NFC", name) == wanted]
    return names[0] if len(names) == 1 else None


def _namesakes(
    file: Path, key: Callable[[str], str], listing: Callable[[Path], _Listing]
) -> list[str]:
    if os.path.lexists(file):
        return [file.name]
    try:
        names, folded = listing(file.parent)
    except OSError:
        return []
    if (wanted := key(file.name)) not in (keys := folded if key is fold else folded.casefold()):
        return []
    pairs = zip(names.split("/"), keys.split("/"), strict=False)
    return [name for name, found in pairs if found == wanted]


def _listing(folder: Path) -> _Listing:
    """Return a folder's names as one text, and that text folded, since there may be thousands."""
    names = "/".join(os.listdir(folder))
    return names, fold(names)


def _recent_listing(folder: Path) -> _Listing:
    """List a folder only if it has changed. One tool call looks for its note several times."""
    changed = folder.stat().st_ctime_ns
    is_settled = time.time_ns() - changed > TICK_NS
    return _kept_listing(folder, changed) if is_settled else _listing(folder)


_kept_listing = lru_cache(maxsize=1)(lambda folder, changed: _listing(folder))


def numbered(path: str, number: int) -> str:
    """Return the path with a number: `a/b.md`, `a/b-2.md`, `a/b-3.md`, ..."""
    stem, suffix = posixpath.splitext(path)
    return path if number == 1 else f"{stem}-{number}{suffix}"
