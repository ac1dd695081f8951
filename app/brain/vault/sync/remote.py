"""The git remote: three ways of talking to it, none of which needs the vault."""

import os
import re
from pathlib import Path

from brain.vault.sync.git import Git

ANSWER_SECONDS = 30


def address(setting: str, beside: Path) -> str:
    """A URL as it is. A folder starts beside the settings, as the other paths in them do."""
    return setting if re.match(r"[^/]+:", setting) else str(beside / os.path.expanduser(setting))


class Remote:
    def __init__(self, git: Git, branch: str) -> None:
        self._git = git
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
        return tips.get(self._branch)

    def fetch(self) -> str:
        self._git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "vault", self._branch)
        return self._git("rev-parse", "FETCH_HEAD")

    def push(self, commit: str) -> None:
        """Never by force."""
        self._git("push", "--quiet", "--no-recurse-submodules", "vault", f"{commit}:{self._branch}")
