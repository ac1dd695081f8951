"""Keeps unattended work from removing the owner's text."""

import re
from collections.abc import Callable

from brain.store import Store
from brain.store.facts import Fact
from brain.vault.authorship import difference, holds, lines_by, tokens_of
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT, Author, Role
from brain.vault.layout import Vault
from brain.vault.markdown import frontmatter
from brain.vault.writer import Writer

# The notes from which a job or the nightly pass tried to remove the owner's text.
PROTECTED = Fact[list[str]]("spared notes", [])
# Properties that are there to be kept current.
_BOOKKEEPING = re.compile(r"(status|updated|week|period):")


def lost_lines(before: str, after: str, ours: set[str]) -> list[str]:
    """Return the owner's lines whose words are gone. To tick or link one loses nothing."""
    gone, new = difference(before, after)
    head, words = frontmatter.split(before)[0], [word for line in new for word in tokens_of(line)]
    free = ours | {line.strip() for line in head.splitlines() if _BOOKKEEPING.match(line)}
    return [line for line in gone if line not in free and not holds(words, tokens_of(line))]


class ProtectiveWriter(Writer):
    """A writer that refuses to remove the owner's text, for the agent's unattended work."""

    def __init__(self, vault: Vault, store: Store, changeset: str, author: Author = AGENT) -> None:
        super().__init__(vault, store, changeset, author)

    def rewrite(self, path: str, change: Callable[[str], str]) -> bool:
        def checked(before: str) -> str:
            self._check(path, before, after := change(before))
            return after

        return super().rewrite(path, checked)

    def trash(self, path: str) -> str:
        with self.lock():
            content = self.vault.read_bytes(path) or b""
            if content and not path.endswith(".md"):
                raise VaultError(f"{path} is the owner's file, and stays.")
            self._check(path, content.decode(errors="replace"), "")
            return super().trash(path)

    def _check(self, path: str, before: str, after: str) -> None:
        # Most changes only add, and need no look at the journal.
        if not lost_lines(before, after, set()):
            return
        ours = lines_by(
            self.journal, self.vault.locate(path), (Role.AGENT, Role.OUTSIDE, Role.TEMPLATE)
        )
        if lost := lost_lines(before, after, ours):
            PROTECTED.set(self._store, sorted({*PROTECTED.get(self._store), path})[:20])
            raise VaultError(
                f"The owner wrote {lost[0][:200]!r}, and only they can remove it. If it is out of "
                "date, strike it through (~~like this~~) and add the new fact with its date."
            )
