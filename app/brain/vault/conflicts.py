"""Finds and names the copies that sync programs leave when two devices changed one file."""

import os
import re
from datetime import datetime
from pathlib import Path, PurePosixPath

from brain.text import encodable
from brain.vault.names import safe_name

# Syncthing's, Obsidian Sync's and Dropbox's, our own, and obsidian-git's list.
_COPY = re.compile(
    r"\.sync-conflict-\d|\(.*conflicted copy.*\)|\(conflict \d{4}-\d\d-\d\d \d{4}\)"
    r"|^conflict-files-obsidian-git",
    re.IGNORECASE,
)


def is_conflict_copy(path: str) -> bool:
    return bool(_COPY.search(path.rpartition("/")[2]))


def copies_in(root: Path) -> list[str]:
    found = []
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name[0] != "."]
        # Every sync does this, and a plain search is several times quicker than the pattern.
        names = (name for name in files if "conflict" in name.lower() and name[0] != ".")
        found += [os.path.relpath(f"{folder}/{name}", root) for name in names]
    return sorted(filter(is_conflict_copy, found))


def copy_of(path: str, at: datetime) -> str:
    """Return the path for our own conflict copy of a file."""
    file = PurePosixPath(path)
    stem = safe_name(encodable(file.stem))
    return str(file.with_name(f"{stem} (conflict {at:%Y-%m-%d %H%M}){file.suffix[:12]}"))
