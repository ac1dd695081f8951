"""Packs the vault and `state.db` into an archive of a limited size, the notes first.

The archive holds `vault/`, `state/state.db` and, if anything had no room, `left-out.txt`.
"""

import io
import os
import sqlite3
import subprocess
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from brain.errors import BrainError, Translatable

NOTE_SUFFIXES = (".md", ".canvas", ".base")
# Part of a git repository is of no use, and the whole seldom fits.
SKIPPED_FOLDERS = (".git", "lost+found")
DATABASE = "state/state.db"
# For what the compressor still holds, the list of what is left out, and the encryption.
RESERVE_BYTES = 1_000_000
LEVEL = 6


class Item(NamedTuple):
    rank: int  # 0 for a note, 1 for the database, 2 for another file, 3 for the trash.
    size: int
    name: str
    path: Path

    @property
    def is_essential(self) -> bool:
        return self.rank < 2


def pack(vault: Path, database: Path, archive: Path, max_bytes: int) -> list[Item]:
    """Write the archive, and return what had no room in it. Smaller files get room first."""
    # The database first: a restore may then file a message twice, but cannot skip one.
    snapshot = archive.with_name("state.db")
    with closing(sqlite3.connect(database, timeout=30)) as connection:
        connection.execute("VACUUM INTO ?", [str(snapshot)])
    items = sorted([Item(1, snapshot.stat().st_size, DATABASE, snapshot), *_items_in(vault)])
    left_out = []
    with archive.open("wb") as out, tarfile.open(None, "w:gz", out, compresslevel=LEVEL) as tar:
        for item in items:
            with suppress(FileNotFoundError):  # It was moved or removed meanwhile.
                if not _add(tar, item, room=max_bytes - RESERVE_BYTES - out.tell()):
                    left_out.append(item)
        if left_out:
            listing = b"".join(os.fsencode(item.name) + b"\n" for item in left_out)
            header = tarfile.TarInfo("left-out.txt")
            header.size = len(listing)
            tar.addfile(header, io.BytesIO(listing))
    return left_out


def encrypt(archive: Path, key_file: Path, target: Path) -> None:
    """Encrypt with GnuPG, so that `gpg --decrypt` opens it on any machine."""
    command = ["gpg", "--quiet", "--batch", "--no-options", "--no-keyring", "--no-autostart"]
    command += [f"--homedir={target.parent}", "--pinentry-mode=loopback"]
    command += [f"--passphrase-file={key_file}", "--cipher-algo=AES256", "--compress-algo=none"]
    command += ["--s2k-count=65011712"]  # The most. Left out, gpg would ask its agent.
    command += [f"--output={target}", "--symmetric", str(archive)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise BrainError(
            Translatable("gpg could not encrypt the copy: {reason}", reason=done.stderr.strip())
        )


def _items_in(vault: Path) -> Iterator[Item]:
    def refuse(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    for parent, folders, files in os.walk(vault, onerror=refuse):
        folders[:] = [name for name in folders if name not in SKIPPED_FOLDERS]
        for name in folders + files:
            path = Path(parent, name)
            inside = path.relative_to(vault)
            rank = 0 if name in folders or path.suffix.lower() in NOTE_SUFFIXES else 2
            if inside.parts[0] in (".trash", ".stversions"):
                rank = 3
            with suppress(FileNotFoundError):
                size = 0 if name in folders else path.lstat().st_size
                yield Item(rank, size, f"vault/{inside}", path)


def _add(tar: tarfile.TarFile, item: Item, room: int) -> bool:
    if item.path.is_symlink() or not item.path.is_file():
        tar.add(item.path, item.name, recursive=False)
        return True
    # Through one descriptor, since a note may be replaced at any moment.
    with item.path.open("rb") as file:
        header = tar.gettarinfo(arcname=item.name, fileobj=file)
        if header.size > room and not (item.is_essential and _packed_size(file) <= room):
            return False
        file.seek(0)
        tar.addfile(header, file)
    return True


def _packed_size(file: BinaryIO) -> int:
    packer = zlib.compressobj(LEVEL)
    size = sum(len(packer.compress(block)) for block in iter(lambda: file.read(2**20), b""))
    return size + len(packer.flush())
