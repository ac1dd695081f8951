"""Carries files through Git LFS. `git-lfs` stores them but, like git, never writes in the vault."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from brain.errors import Translatable
from brain.sync.git import Git, SyncError

_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\n"
    rb"size (\d{1,15})\s*"
)
MAX_POINTER = 200


def is_installed() -> bool:
    return bool(shutil.which("git-lfs"))


def lfs_failure(cause: SyncError) -> SyncError:
    return SyncError(
        Translatable(
            "The notes are in sync, but some files in Git LFS are not. {reason}", reason=cause
        )
    )


class LargeFiles:
    """Finds the content that pointers stand for, as far as it is on this machine."""

    def __init__(self, folder: Path, largest: int) -> None:
        """Use git-lfs's store in `folder`. A file of `largest` bytes stays a pointer."""
        self._objects, self._logs = folder / "objects", folder / "logs"
        self._largest = largest

    @property
    def exist(self) -> bool:
        return self._objects.is_dir() and any(self._objects.iterdir())

    def run(self, git: Git, *arguments: str, feed: bytes = b"") -> None:
        """Run a command of git-lfs that talks to the remote."""
        # A remote that is a folder would take these variables for its own.
        env = {n: v for n, v in git.env.items() if n not in ("GIT_DIR", "GIT_WORK_TREE")}
        # A failure is logged with the remote's address, which may hold a token.
        self._logs.mkdir(parents=True, exist_ok=True)
        self._logs.chmod(0o700)
        try:
            replace(git, folder=Path(git.env["GIT_DIR"]), env=env)("lfs", *arguments, feed=feed)
        finally:
            shutil.rmtree(self._logs, ignore_errors=True)

    def resolved(self, blob: bytes) -> bytes:
        file = self._file(blob)
        return file.read_bytes() if file and file.is_file() else blob

    def is_pointer(self, content: bytes) -> bool:
        return self._file(content) is not None

    def _file(self, blob: bytes) -> Path | None:
        if not (pointer := _POINTER.fullmatch(blob)) or int(pointer[2]) >= self._largest:
            return None
        name = pointer[1].decode()
        return self._objects / name[:2] / name[2:4] / name
