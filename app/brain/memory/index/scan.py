"""Finds which files a vault holds, and which of them have changed."""

import marshal
import os
import stat
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from brain.vault.layout import NOTE_LIMIT
from brain.vault.names import TICK_NS

# A stamp changes whenever its file does. These stand for files whose content is never read.
SYMLINK, BAD_NAME, CLOSED_FOLDER = 2, 3, 4
# The stamp of a note that has only just changed. It matches no file, so the note is read again.
UNSETTLED = 0
# A watch sees nothing of what another machine does to a network drive.
RESCAN_SECONDS = 600


def stamp(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))


def settled_stamp(status: os.stat_result) -> int:
    """Return the stamp, or `UNSETTLED` if the file could change again and keep the same one."""
    return UNSETTLED if abs(time.time_ns() - status.st_ctime_ns) < TICK_NS else stamp(status)


def scan(root: Path, entering: Callable[[str], None] = lambda folder: None) -> dict[str, int]:
    """Return the stamp of every visible file, by path. Symlinks are not followed."""
    found, folders = {}, [""]
    while folders:
        folder = folders.pop()
        entering(folder)
        try:
            descriptor = os.open(f"{root}/{folder}", os.O_RDONLY | os.O_DIRECTORY)
        except OSError:
            found[folder] = CLOSED_FOLDER
            continue
        try:
            for entry in os.scandir(descriptor):
                name = entry.name
                if name[0] == ".":
                    continue
                if not (name.isascii() or _is_text(name)):
                    found[folder + os.fsencode(name).decode(errors="replace")] = BAD_NAME
                elif entry.is_file(follow_symlinks=False):
                    try:  # noqa: SIM105  (`suppress` would cost a tenth of the scan)
                        found[folder + name] = stamp(entry.stat())
                    except OSError:
                        pass
                elif entry.is_symlink():
                    found[folder + name] = SYMLINK
                elif entry.is_dir() and name not in ("node_modules", "lost+found"):
                    folders.append(f"{folder}{name}/")
        finally:
            os.close(descriptor)
    return found


def look_at(root: Path, paths: Iterable[str]) -> dict[str, int]:
    """Return the stamps of these files, as `scan` does for all."""
    found = {}
    for path in paths:
        with suppress(OSError):
            status = os.lstat(root / path)
            if stat.S_ISLNK(status.st_mode):
                found[path] = SYMLINK
            elif stat.S_ISREG(status.st_mode):
                found[path] = stamp(status)
    return found


def content_of(root: Path, path: str) -> tuple[bytes | None, os.stat_result]:
    """Return a note's bytes, or None if it is over the limit, and its status.

    The status is taken before the read, so an edit during the read is noticed next time.
    """
    with open(os.open(f"{root}/{path}", os.O_RDONLY | os.O_NOFOLLOW), "rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        return file.read() if status.st_size <= NOTE_LIMIT else None, status


def _is_text(name: str) -> bool:
    return name.encode(errors="replace").decode() == name


class EarlyScan:
    """Scans in a forked child, so that a short command can import the rest of itself meanwhile."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._pipe, childs_end = os.pipe()
        self._child = os.fork()
        if self._child == 0:
            try:
                os.close(self._pipe)
                with open(childs_end, "wb") as pipe:
                    pipe.write(marshal.dumps(scan(root)))
                os._exit(0)
            finally:
                os._exit(1)
        os.close(childs_end)

    def result(self) -> dict[str, int]:
        """Wait for the stamps. It can be called once."""
        with open(self._pipe, "rb") as pipe:
            sent = pipe.read()
        return scan(self.root) if os.waitpid(self._child, 0)[1] else marshal.loads(sent)


class Watch:
    """Follows changes with inotify, so that a long-lived process need not scan the vault.

    It is never behind, since the kernel queues an event before a write returns.
    """

    def __init__(self, root: Path) -> None:
        from inotify_simple import INotify, flags

        self._root, self._inotify = root, INotify()
        self._mask = flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE
        self._mask |= flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF
        self._needs_scan = flags.ISDIR | flags.Q_OVERFLOW | flags.MOVE_SELF | flags.IGNORED
        self._folders: dict[int, str] = {}
        self._good_until = 0.0

    def scan(self) -> dict[str, int]:
        self._good_until = time.monotonic() + RESCAN_SECONDS
        self._folders.clear()
        return scan(self._root, self._add)

    @property
    def due(self) -> bool:
        return time.monotonic() > self._good_until

    def changed(self) -> set[str] | None:
        """Return the paths that changed since the last call, or None if only a scan can tell."""
        paths, known = set(), self._good_until > 0
        for event in self._inotify.read(timeout=0):
            if event.name.startswith("."):
                continue
            if event.mask & self._needs_scan or not _is_text(event.name):
                known = False
            elif event.wd in self._folders:
                paths.add(self._folders[event.wd] + event.name)
        return paths if known else None

    def _add(self, folder: str) -> None:
        try:
            self._folders[self._inotify.add_watch(self._root / folder, self._mask)] = folder
        except (PermissionError, FileNotFoundError):
            pass
        except OSError:  # The system's limit on watches.
            self._good_until = 0.0
