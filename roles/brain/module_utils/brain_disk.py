"""Writing a file so that nobody sees half of it, or sees it before it has its mode."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path


def write(
    path: Path,
    text: str,
    mode: int,
    uid: int,
    gid: int,
    check: Callable[[str], None] | None = None,
) -> None:
    """`check` is shown the new file first, and raises to keep the old one."""
    descriptor, staged = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fchown(descriptor, uid, gid)
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        if check:
            check(staged)
        os.replace(staged, path)
    finally:
        Path(staged).unlink(missing_ok=True)
