"""Talks to the git remote. Nothing here needs the vault."""

import os
import re
from pathlib import Path

from brain.errors import Translatable
from brain.sync import lfs
from brain.sync.git import Git, SyncError
from brain.sync.lfs import LargeFiles

ANSWER_SECONDS = 30


class Unreachable(SyncError):
    """The remote did not answer, or did not let us in."""


def address(setting: str, beside: Path) -> str:
    """Return the remote's URL or folder. A folder starts beside the settings, as all paths do."""
    return setting if re.match(r"[^/]+:", setting) else str(beside / os.path.expanduser(setting))


class Remote:
    def __init__(self, git: Git, branch: str, large_files: LargeFiles) -> None:
        self._git, self._large_files = git, large_files
        self._tip: str | None = None
        self._branch = f"refs/heads/{branch}"
        self.pushed: str | None = None  # The last commit that it took from us.

    @property
    def branch(self) -> str:
        """The branch that `tip` chose."""
        return self._branch.removeprefix("refs/heads/")

    def tip(self) -> str | None:
        """Return the newest commit of our branch or, if it has no such branch, of its default."""
        try:
            listing = self._git(
                "ls-remote", "--symref", "vault", "HEAD", "refs/heads/*", seconds=ANSWER_SECONDS
            )
        except SyncError as error:
            raise Unreachable(str(error)) from None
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
        """Push a commit that follows the tip, unless the tip has moved since we saw it.

        A plain push would also succeed if the remote had just been rewound, and undo that.
        """
        # The lease alone would allow a push that drops the remote's commits.
        if self._tip and self._git.ask("merge-base", "--is-ancestor", self._tip, commit) is None:
            raise SyncError(Translatable("The remote has commits that the vault lacks."))
        if self._large_files.exist and lfs.is_installed():
            # What git would tell the hook. The files go first, so that no pointer leads nowhere.
            update = f"{commit} {commit} {self._branch} {self._tip or '0' * 40}\n"
            self._large_files.run(self._git, "pre-push", "vault", feed=update.encode())
        lease = f"--force-with-lease={self._branch}:{self._tip or ''}"
        options = ("--quiet", "--no-recurse-submodules", lease)
        self._git("push", *options, "vault", f"{commit}:{self._branch}")
        self._tip = self.pushed = commit
