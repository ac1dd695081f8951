"""Finds and reads the files of a vault, and names its special ones."""

import os
import posixpath
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, tzinfo
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import quote

from brain.errors import Translatable, os_reason
from brain.text.encodings import readable
from brain.vault.errors import VaultError
from brain.vault.names import fold, is_hidden, name_of, spelling_of, twin_of
from brain.vault.obsidian.settings import ObsidianSettings, settings_of
from brain.vault.obsidian.templates import NewNote

if TYPE_CHECKING:
    from brain.vault.obsidian.api import ObsidianApi

MEMORY = "MEMORY.md"
SCHEMA = "schema.json"
GOALS = "goals"
WEEKLY_GOALS = f"{GOALS}/3-weekly.md"
MAPS = "MOC"
TRASH = ".trash"
SYNCTHING = ".stfolder"
ATTACHMENTS = "attachments"
AGENT_CONFIG = ".claude"
TEXT_SUFFIXES = {".md", ".json", ".base", ".canvas"}
NOTE_LIMIT = 16 * 2**20
_DEFAULT_SETTINGS = ObsidianSettings()


def is_standing(path: str) -> bool:
    """Return whether this is MEMORY.md or a goal, which every conversation is given."""
    return path.lower() == MEMORY.lower() or path.lower().startswith(f"{GOALS}/")


@dataclass(frozen=True)
class Vault:
    """Finds and reads files. Paths are strings relative to `root`, with forward slashes."""

    root: Path
    # The open app, if the writer is to go through it.
    obsidian: "ObsidianApi | None" = field(default=None, compare=False)

    def locate(self, path: str) -> str:
        """Return `path` with `..` and symlinks followed, and its new names composed (NFC)."""
        try:
            real = Path(os.path.realpath(self.root / path))
        except ValueError:
            raise VaultError(Translatable("{path!r} is not a file name.", path=path)) from None
        if real == self.root or not real.is_relative_to(self.root):
            raise VaultError(Translatable("{path} is not inside the vault.", path=path))
        relative = real.relative_to(self.root).as_posix()
        if relative.isascii():
            return relative
        known = next(place for place in (real, *real.parents) if os.path.lexists(place))
        new = unicodedata.normalize("NFC", real.relative_to(known).as_posix())
        return (known / new).relative_to(self.root).as_posix()

    def find(self, path: str) -> str:
        """Locate a path whose case or Unicode form may differ from the disk's."""
        return self.locate(self._as_on_disk(self.locate(path)))

    def visible(self, path: str) -> str | None:
        """Find a file to show, unless it is missing, outside the vault or in a hidden folder."""
        with suppress(VaultError, OSError):
            found = self.find(path)
            if not is_hidden(found) and os.path.isfile(self.root / found):
                return found
        return None

    def locate_note(self, path: str) -> str:
        """Find a file as `find` does, but `.md` may be left out, as it is in links."""
        return self.find(self.with_suffix(path))

    def with_suffix(self, path: str) -> str:
        """Add `.md` to a path, unless it names another file or has a text file's suffix."""
        found = self.find(path)
        is_text = PurePosixPath(found).suffix.lower() in TEXT_SUFFIXES
        return path if is_text or os.path.isfile(self.root / found) else f"{self.locate(path)}.md"

    def _as_on_disk(self, path: str) -> str:
        if os.path.lexists(self.root / path):
            return path
        found = PurePosixPath()
        for name in PurePosixPath(path).parts:
            found /= spelling_of(self.root / found / name) or name
        return str(found)

    def occupant(self, path: str) -> str | None:
        """Return the file that has this name on some device, whatever its view of case."""
        twin = twin_of(self.root / path)
        return twin and posixpath.join(posixpath.dirname(path), twin)

    def read_bytes(self, path: str) -> bytes | None:
        """Return a file's content, or None if there is no such file."""
        try:
            with (self.root / self.locate(path)).open("rb") as file:
                if os.fstat(file.fileno()).st_size > NOTE_LIMIT:
                    raise VaultError(
                        Translatable(
                            "{path} is over the limit of {limit} MB a note.",
                            path=path,
                            limit=NOTE_LIMIT >> 20,
                        )
                    )
                return file.read()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise VaultError(
                Translatable("Cannot read {path}: {reason}.", path=path, reason=os_reason(error))
            ) from error

    def peek(self, path: str) -> str:
        """Return a note's text to show, never to write back. It is empty if it cannot be read."""
        try:
            return readable(self.read_bytes(self.find(path)) or b"").removeprefix("\ufeff")
        except VaultError:
            return ""

    @property
    def settings(self) -> ObsidianSettings:
        return settings_of(self.root)

    def daily_note(self, day: date) -> str:
        found = self._as_on_disk(path := self.settings.daily_note(day))
        return found if self.day_of(found) else path

    def day_of(self, path: str, settings: ObsidianSettings | None = None) -> date | None:
        """Return the day whose daily note this is. Those in the default folder count too.

        A caller with many paths passes the `settings`, which are otherwise checked each time.
        """
        return (settings or self.settings).day_of(path) or _DEFAULT_SETTINGS.day_of(path)

    def new_daily_note(self, path: str, at: time, zone: tzinfo | None) -> str:
        """Return the first text of a daily note made at this time: the owner's template, if any."""
        settings, day = self.settings, self.day_of(path)
        name = settings.daily_template or settings.template_for(posixpath.dirname(path))
        if not (day and name):
            return ""
        note = NewNote(settings, path, datetime.combine(day, at, zone))
        return note.fill(self.peek(f"{name.removesuffix('.md')}.md"), keep_code=True)

    def attachment_folder(self, day: date) -> str:
        """Return the folder for a day's files.

        It is always under one named `attachments`, which marks a file whatever is set later.
        """
        settings = self.settings
        beside = (
            posixpath.dirname(settings.daily_note(day)) if settings.attachments_beside_note else ""
        )
        folders = [part for part in f"{beside}/{settings.attachment_folder}".split("/") if part]
        if ATTACHMENTS not in map(str.lower, folders):
            folders.append(ATTACHMENTS)
        return self._as_on_disk("/".join([*folders, day.isoformat()]))

    def is_attachment(self, path: str) -> bool:
        """Return whether this file was sent to us or clipped, and so is not the owner's words."""
        if ATTACHMENTS in path.lower().split("/")[:-1]:
            return True
        # The owner's folder may hold their own notes too.
        folder = "" if path.endswith(".md") else self.settings.attachment_folder
        return bool(folder) and fold(f"/{folder}/") in fold(f"/{path}")

    def link(self, path: str, source: str, label: str = "") -> str:
        """Return a link from the note at `source`, in the owner's style. A `!` before it embeds."""
        settings, target = self.settings, path
        if settings.relative_links:
            target = posixpath.relpath(path, posixpath.dirname(source) or ".")
        if not settings.markdown_links:
            return f"[[{target.removesuffix('.md')}|{label}]]" if label else f"[[{target}]]"
        target = re.sub(r"[\s()%<>]", lambda match: quote(match[0]), target)
        return f"[{label or name_of(path)}]({target})"
