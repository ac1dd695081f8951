"""Writes, renames and removes files so that the result survives a power cut."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def stage(temporary: Path, content: bytes, like: Path) -> None:
    """Write the file that is to replace `like`, with its permissions."""
    make_folder(temporary.parent)
    temporary.unlink(missing_ok=True)
    with temporary.open("xb") as file:
        with suppress(FileNotFoundError):
            shutil.copymode(like, temporary)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def place(file: Path, content: bytes) -> None:
    """Write a file that nothing reads until this has returned."""
    stage(file, content, like=file)
    flush(file.parent)


def rename(source: Path, target: Path) -> None:
    make_folder(target.parent)
    source.replace(target)
    for folder in {source.parent, target.parent}:
        flush(folder)


def place_unflushed(file: str, content: bytes, temporary_name: str) -> None:
    """Write a new file without flushing it, for copies by the thousand. End with `os.sync`."""
    if not os.path.isdir(folder := os.path.dirname(file)):
        os.makedirs(folder, exist_ok=True)
    if os.path.lexists(temporary := f"{folder}/{temporary_name}"):
        os.unlink(temporary)
    with open(temporary, "xb") as stream:
        stream.write(content)
    os.replace(temporary, file)


def read(file: str) -> bytes | None:
    """Return a file's content, or None if it is a symlink or cannot be read."""
    try:
        with open(os.open(file, os.O_RDONLY | os.O_NOFOLLOW), "rb", buffering=0) as stream:
            return stream.read()
    except OSError:
        return None


def remove(file: Path) -> None:
    file.unlink()
    flush(file.parent)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        flush(folder.parent)


def flush(place: Path) -> None:
    descriptor = os.open(place, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
