"""Keeps the list of the owner's project folders, in which the agent may work on files."""

import json
import os
import stat
from contextlib import suppress
from pathlib import Path

from brain.errors import BrainError, Translatable
from brain.lock import locked
from brain.owners import serves_guest
from brain.settings import Settings
from brain.vault import disk

MAX_FOLDERS = 20
_PASS_THROUGH = getattr(os, "O_PATH", os.O_RDONLY)


def secrets(settings: Settings) -> list[Path]:
    """Return the paths that the agent may not read. No folder that holds one may be added."""
    return [
        *(settings.runtime_dir, settings.agent_home, settings.handover_dir),
        *(settings.settings_file, settings.settings_dir / "mcp-config.json"),
        *(Path("/proc"), Path("/run/credentials")),
    ]


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._file = settings, settings.runtime_dir / "workspace.json"

    @property
    def folders(self) -> list[Path]:
        """The workspace's folders, the main one first, less any that are gone or not allowed."""
        if serves_guest():
            return []
        usable = []
        for folder in filter(None, (each or self._settings.workspace for each in self._listed())):
            with suppress(BrainError):
                # What has become a link since it was added leads somewhere that nobody chose.
                if (place := self.check(folder)) == folder or folder == self._settings.workspace:
                    usable.append(place)
        return list(dict.fromkeys(usable))

    def folder_of(self, path: Path) -> Path | None:
        return next((folder for folder in self.folders if path.is_relative_to(folder)), None)

    def add(self, given: Path, *, as_main: bool = False) -> Path:
        folder = self.check(given)
        with locked(self._settings.runtime_dir):
            if len(set(self.folders) - {folder}) >= MAX_FOLDERS:
                raise BrainError(
                    Translatable("A workspace has at most {limit} folders.", limit=MAX_FOLDERS)
                )
            self._save([folder, *self._listed()] if as_main else [*self._listed(), folder])
        return folder

    def remove(self, folder: Path) -> None:
        with locked(self._settings.runtime_dir):
            self._save([other for other in self._listed() if other != folder])
        if folder in self.folders:
            raise BrainError(Translatable("That folder is WORKSPACE. Remove it from the settings."))

    def check(self, given: Path) -> Path:
        """Return the folder's real path, or raise if it may not be part of the workspace."""
        settings = self._settings
        if "\0" in str(given):
            raise BrainError(Translatable("That is not a folder's path."))
        folder = Path(os.path.realpath(settings.settings_dir / os.path.expanduser(given)))
        declared = settings.workspace_folders
        limited = declared or settings.is_server
        if limited and not any(folder.is_relative_to(each.resolve()) for each in declared):
            raise BrainError(
                Translatable(
                    "{path} is outside the folders that this install declares.", path=given
                )
            )
        if not os.path.isdir(folder):
            raise BrainError(Translatable("There is no folder {path}.", path=given))
        if folder.is_relative_to(settings.vault_path):
            raise BrainError(
                Translatable(
                    "{path} is in the vault, which changes only through its own tools.", path=given
                )
            )
        if any(s.is_relative_to(folder) or folder.is_relative_to(s) for s in secrets(settings)):
            raise BrainError(
                Translatable("{path} would expose Second Brain's keys or state.", path=given)
            )
        return folder

    def _listed(self) -> list[Path | None]:
        """Return the folders in order, even those that are away. None is WORKSPACE's place."""
        try:
            listed = [each and Path(each) for each in json.loads(self._file.read_bytes())]
        except FileNotFoundError:
            listed = []
        return listed if None in listed else [*listed, None]

    def _save(self, folders: list[Path | None]) -> None:
        settings = self._settings
        # WORKSPACE is not copied, so that it goes when the setting does.
        named = settings.workspace and settings.settings_dir / settings.workspace.expanduser()
        places = (None if named and each == named.resolve() else each for each in folders)
        kept = [each and str(each) for each in dict.fromkeys(places)]
        staged = self._file.with_suffix(".new")
        disk.stage(staged, json.dumps(kept).encode(), self._file)
        disk.rename(staged, self._file)


def read_text(path: Path, max_bytes: int) -> str | None:
    """Return the start of a text file, given its real path, or None if it cannot be read.

    No symlink is followed: the agent can plant one, and we can read more than it may.
    """
    held = os.open("/", os.O_RDONLY)
    try:
        for part in path.parts[1:-1]:
            inner = os.open(part, _PASS_THROUGH | os.O_NOFOLLOW | os.O_DIRECTORY, dir_fd=held)
            os.close(held)
            held = inner
        return read_text_in(held, path.name, max_bytes)
    except OSError:
        return None
    finally:
        os.close(held)


def read_text_in(folder: int, name: str, max_bytes: int) -> str | None:
    with suppress(OSError):
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        try:
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                content = os.read(descriptor, max_bytes)
                return None if b"\0" in content else content.decode("utf-8-sig", "replace")
        finally:
            os.close(descriptor)
    return None
