"""Gathers the vault's changes for the next commit, in a git folder of our own.

Its index and settings lie outside the vault, so the hooks and commands that a repository can name
are never seen. Only the objects are the vault's.
"""

import json
import os
import re
import stat
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from brain.sync import lfs
from brain.sync.git import Git, SyncError
from brain.sync.repository.filters import check_filters, filters_in
from brain.sync.repository.local_only import is_local_only

FILE_MODES = ("100644", "100755")
PACK_FROM_FILES = 200
# `git status` passes over a folder that it cannot list, or a file that it cannot reach, with this.
_DENIED = re.compile(
    r"^(?:warning: could not open directory '(.*)'|(?!warning: )(.*)): "
    r"(?:Permission denied|Operation not permitted)$",
    re.MULTILINE,
)


class Difference(NamedTuple):
    """A file in two trees. An id is None where there is no plain file."""

    old_path: str
    path: str
    old: str | None
    new: str | None
    entry: str  # The mode and id in the second tree, whatever it is.

    def restoration(self) -> "Difference":
        """Return the change that puts the first tree's file back."""
        left = self.new if self.path == self.old_path else None
        return Difference(self.old_path, self.old_path, left, self.old, f"100644 {self.old}")


class Staging:
    def __init__(self, root: Path, folder: Path, common: Path, pulse: Callable[[], None]) -> None:
        """Set up `folder` for the vault at `root`, whose own git folder is `common`."""
        self._root, self._folder, self._common = root, folder, common
        self.index, self.lfs_folder = folder / "index", common / "lfs"
        self.unreadable: set[str] = set()  # Files and folders that had to be passed over.
        attributes = _text(root / ".gitattributes") + _text(common / "info/attributes")
        check_filters(filters_in(attributes))
        self.git = Git(root, self._prepare(), pulse=pulse)
        self.git = replace(self.git, config=self._filters())

    def set_head(self, commit: str | None) -> None:
        file = self._folder / "refs/heads/here"
        if commit:
            file.write_text(f"{commit}\n")
        else:
            file.unlink(missing_ok=True)

    def reset(self, commit: str | None) -> None:
        """Make the index hold this commit, or nothing. No file in the vault changes."""
        arguments = ("read-tree", *(("--reset", commit) if commit else ("--empty",)))
        if self.git.ask(*arguments) is None:
            # The index may be damaged, and is only a cache.
            self.index.unlink(missing_ok=True)
            self.git(*arguments)

    def changed(self) -> dict[str, int | None]:
        """Return the size of each file that differs from the index; None for one that is gone."""
        listing, warnings = self.git.with_warnings(
            *("status", "--porcelain=v2", "-z", "-uall", "--no-renames", "--ignore-submodules")
        )
        for folder, file in _DENIED.findall(warnings):
            self._pass_over(folder or file)
        found: dict[str, int | None] = {}
        for line in listing.split("\0"):
            fields = line.split(" ", 8 if line[:1] == "1" else 1)
            tracked = fields[0] == "1" and fields[1][1] != "." and fields[4] in FILE_MODES
            if (fields[0] == "?" or tracked) and not is_local_only(path := fields[-1]):
                if tracked and fields[1][1] == "D":
                    found[path] = None
                    continue
                with suppress(FileNotFoundError, NotADirectoryError):
                    if (size := self._size(path)) is not None:
                        found[path] = size
        return found

    def stage(self, files: Collection[str], gone: Collection[str] = ()) -> None:
        if files:
            # Each answer is a path, the word `filter`, and the filter's name.
            answers = self.git("check-attr", "-z", "--stdin", "filter", feed=_lines(files))
            check_filters(set(answers.split("\0")[2::3]))
        if gone:
            self.git("update-index", "-z", "--force-remove", "--stdin", feed=_lines(gone))
        # Git writes "big" files straight into one pack, which beats thousands of loose objects.
        packed = {"core.bigFileThreshold": "1"} if len(files) > PACK_FROM_FILES else {}
        git = replace(self.git, config={**self.git.config, **packed})
        attempts = (2, 1, 0) if files else ()
        for tries_left in attempts:
            try:
                options = ("--add", "--remove", "--replace", "--stdin")
                git("update-index", "-z", *options, feed=_lines(files))
                return
            except SyncError:
                # A file was moved or cut short while git read it.
                if not tries_left:
                    raise

    def adopt(self, differences: Iterable[Difference]) -> None:
        """Make the index agree with the second tree in these files."""
        lines = []
        for each in differences:
            if each.old_path != each.path:
                lines.append(f"0 {'0' * 40}\t{each.old_path}")
            lines.append(f"{each.entry}\t{each.path}")
        self.git("update-index", "-z", "--replace", "--index-info", feed=_lines(lines))

    def _size(self, path: str) -> int | None:
        """Return the size of a plain file, if it can be read."""
        with suppress(PermissionError):
            status = os.lstat(self._root / path)
            if not stat.S_ISREG(status.st_mode):
                return None
            if os.access(self._root / path, os.R_OK):
                return status.st_size
        self._pass_over(path)
        return None

    def _pass_over(self, path: str) -> None:
        """Record what cannot be read. A locked folder stands for all that is in it."""
        folders = (path[: slash.end()] for slash in re.finditer("/", path))
        locked = (each for each in folders if not os.access(self._root / each, os.R_OK | os.X_OK))
        if not is_local_only(path):
            self.unreadable.add(next(locked, path))

    def _filters(self) -> dict[str, str]:
        """Return the settings that turn off every filter of this machine's but Git LFS."""
        known = self.git.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
        config = dict.fromkeys(filter(None, known.split("\0")), "")
        if lfs.is_installed():
            config |= {
                "filter.lfs.process": "git-lfs filter-process",
                "filter.lfs.required": "true",
                "lfs.locksverify": "false",
            }
        return config

    def _prepare(self) -> dict[str, str]:
        for name in ("info", "refs/heads"):
            (self._folder / name).mkdir(parents=True, exist_ok=True)
        (self._folder / "index.lock").unlink(missing_ok=True)
        own_rules = _text(self._common / "info/attributes")
        storage = json.dumps(str(self.lfs_folder), ensure_ascii=False)
        files = {
            "config": f"[lfs]\nstorage = {storage}\n",
            "HEAD": "ref: refs/heads/here\n",
            "info/attributes": f"{own_rules}\n* -text -ident -working-tree-encoding\n",
            "info/exclude": f".trash/\n.stversions/\n{_text(self._common / 'info/exclude')}",
        }
        for name, text in files.items():
            (self._folder / name).write_bytes(os.fsencode(text))
        env = {"GIT_DIR": self._folder, "GIT_WORK_TREE": self._root}
        (self._folder / "objects").unlink(missing_ok=True)
        (self._folder / "objects").symlink_to(self._common / "objects")
        if (self._common / "shallow").exists():
            env["GIT_SHALLOW_FILE"] = self._common / "shallow"
        return {name: str(path) for name, path in env.items()}


def _lines(lines: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{line}\0" for line in lines))


def _text(file: Path) -> str:
    return os.fsdecode(file.read_bytes()) if file.is_file() else ""
