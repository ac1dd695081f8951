"""The git remote: the ways of talking to it, none of which needs the vault."""

import os
import re
from pathlib import Path

from brain.sync import lfs
from brain.sync.git import Git
from brain.sync.lfs import LargeFiles

ANSWER_SECONDS = 30


def address(setting: str, beside: Path) -> str:
    """A URL as it is. A folder starts beside the settings, as the other paths in them do."""
    return setting if re.match(r"[^/]+:", setting) else str(beside / os.path.expanduser(setting))


class Remote:
    def __init__(self, git: Git, branch: str, large_files: LargeFiles) -> None:
        self._git, self._large_files = git, large_files
        self._tip: str | None = None
        self._branch = f"refs/heads/{branch}"

    def tip(self) -> str | None:
        """The newest commit of our branch or, if it has none of that name, of its usual one."""
        listing = self._git(
            "ls-remote", "--symref", "vault", "HEAD", "refs/heads/*", seconds=ANSWER_SECONDS
        )
        rows = [line.split() for line in listing.splitlines()]
        tips = {row[1]: row[0] for row in rows if row[1].startswith("refs/") and row[0] != "ref:"}
        usual = [row[1] for row in rows if row[0] == "ref:"]
        only = list(tips) if len(tips) == 1 else []
        self._branch = next((b for b in (self._branch, *usual, *only) if b in tips), self._branch)
        self._tip = tips.get(self._branch)
        return self._tip

    def fetch(self) -> str:
        self._git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "vault", self._branch)
        self._tip = self._git("rev-parse", "FETCH_HEAD")
        return self._tip

    def fetch_large_files(self, commit: str) -> None:
        self._large_files.run(self._git, "fetch", "vault", commit)

    def push(self, commit: str) -> None:
        """Never by force."""
        if self._large_files.exist and lfs.is_installed():
            # What git would tell the hook. The files go first, so that no pointer leads nowhere.
            update = f"{commit} {commit} {self._branch} {self._tip or '0' * 40}\n"
            self._large_files.run(self._git, "pre-push", "vault", feed=update.encode())
        self._git("push", "--quiet", "--no-recurse-submodules", "vault", f"{commit}:{self._branch}")
        self._tip = commit
