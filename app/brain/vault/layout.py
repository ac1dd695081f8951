"""Where things are in a vault, and which paths belong to it."""

import os
import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePosixPath

from brain.errors import BrainError

MEMORY = "MEMORY.md"
SCHEMA = "schema.json"
WEEKLY_GOALS = "goals/3-weekly.md"
TRASH = ".trash"
AGENT_CONFIG = ".claude"
TEXT_SUFFIXES = {".md", ".json", ".base", ".canvas"}
NOTE_LIMIT = 16 * 2**20


class VaultError(BrainError):
    """The vault was left as it was, and the message says why."""


@dataclass(frozen=True)
class Vault:
    """Paths are strings relative to `root`, with forward slashes."""

    root: Path

    def locate(self, path: str) -> str:
        """The one true spelling of `path`, with `..` and symlinks followed."""
        try:
            real = Path(os.path.realpath(self.root / path))
        except ValueError:
            raise VaultError(f"{path!r} is not a file name.") from None
        if real == self.root or not real.is_relative_to(self.root):
            raise VaultError(f"{path} is not inside the vault.")
        relative = real.relative_to(self.root).as_posix()
        return relative if os.path.lexists(real) else unicodedata.normalize("NFC", relative)

    def locate_note(self, path: str) -> str:
        """Like `locate`, but `.md` may be left out, as it is in links."""
        found = self.locate(path)
        if PurePosixPath(found).suffix.lower() in TEXT_SUFFIXES or os.path.isfile(
            self.root / found
        ):
            return found
        return self.locate(f"{found}.md")

    def read_bytes(self, path: str) -> bytes | None:
        """None if there is no such file."""
        try:
            with (self.root / self.locate(path)).open("rb") as file:
                if os.fstat(file.fileno()).st_size > NOTE_LIMIT:
                    raise VaultError(f"{path} is over the limit of {NOTE_LIMIT >> 20} MB a note.")
                return file.read()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise VaultError(f"Cannot read {path}: {error.strerror}.") from error

    def peek(self, path: str) -> str:
        """A note's text to show, never to write back. Empty if it cannot be read."""
        try:
            return (self.read_bytes(path) or b"").decode("utf-8-sig", errors="replace")
        except VaultError:
            return ""

    def daily_note(self, day: date) -> str:
        return f"daily/{day.isoformat()}.md"

    def day_of(self, path: str) -> date | None:
        """The day whose daily note this is."""
        match = re.fullmatch(r"daily/(\d{4}-\d\d-\d\d)\.md", path)
        try:
            return date.fromisoformat(match[1]) if match else None
        except ValueError:
            return None

    def attachment_folder(self, day: date) -> str:
        return f"attachments/{day.isoformat()}"
