"""Tells who wrote each line of a note, and keeps unattended work from removing the owner's."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from brain.store import Store
from brain.store.facts import Fact
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT, Action, Author, Journal, Role
from brain.vault.layout import Vault
from brain.vault.markdown import frontmatter
from brain.vault.markdown.links import without_links
from brain.vault.tasks.read import task_in
from brain.vault.writer import Writer

# The notes from which a job or the nightly pass tried to remove the owner's text.
PROTECTED = Fact[list[str]]("spared notes", [])
# Properties that are there to be kept current.
_BOOKKEEPING = re.compile(r"(status|updated|week|period):")
_CHECKBOX = re.compile(r"^\W*\[.\]")


def lines_by(journal: Journal, path: str, roles: Collection[Role]) -> set[str]:
    """Return the lines of a note that these authors wrote, by the journal.

    To reword, relink or repeat somebody else's line is not to write it.
    """
    found: set[str] = set()
    for author, change in journal.history(path):
        if author.role is Role.SYNC:  # The owner typed it on another device.
            continue
        sides = (change.before or b"", change.after or b"")
        before, after = (side.decode("utf-8-sig", errors="replace") for side in sides)
        gone, new = _difference(before, after)
        repeated = change.excerpts.repeated if change.excerpts else []
        new = list(set(new).difference(map(str.strip, before.splitlines()), repeated))
        carries_text = author.role is Role.OWNER and change.action is not Action.ENTRY
        if carries_text or author.role not in roles:
            # Such as upkeep or an undo: a line that they reword stays whose it was.
            known = [words for line in gone if line in found and (words := _wording(line))]
            new = [line for line in new if any(_holds(_wording(line), old) for old in known)]
        relinked = {without_links(line) for line in gone if line not in found}
        new = [line for line in new if without_links(line) not in relinked]
        others = [words for line in gone if line not in found and (words := _wording(line))]
        found.update(line for line in new if not any(_holds(_wording(line), o) for o in others))
    return found


def outside_lines(vault: Vault, journal: Journal, path: str) -> set[str]:
    """Return the lines that the agent filed in a note from outside text, and that still stand."""
    places = [p for p in {path, *journal.former_paths(path)} if journal.has_role(p, Role.OUTSIDE)]
    if not places:
        return set()
    written = set[str]().union(*(lines_by(journal, place, [Role.OUTSIDE]) for place in places))
    return written.intersection(map(str.strip, vault.peek(path).splitlines())) - {""}


def marked_paths(vault: Vault, journal: Journal) -> set[str]:
    """Return each path, present or former, of a file whose outside text only the journal shows."""
    found = set()
    for path in {*journal.outside_paths(), *(target for _, target in journal.moves())}:
        if not path.startswith(".") and (vault.root / path).exists():
            former = journal.former_paths(path)
            if any(map(vault.is_attachment, former)) or outside_lines(vault, journal, path):
                found |= {path, *former}
    return found


def lost_lines(before: str, after: str, ours: set[str]) -> list[str]:
    """Return the owner's lines whose words are gone. To tick or link one loses nothing."""
    gone, new = _difference(before, after)
    head, words = frontmatter.split(before)[0], [word for line in new for word in tokens_of(line)]
    free = ours | {line.strip() for line in head.splitlines() if _BOOKKEEPING.match(line)}
    return [line for line in gone if line not in free and not _holds(words, tokens_of(line))]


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


def _difference(before: str, after: str) -> tuple[list[str], list[str]]:
    """Return the lines that went, and those that came, each in their order."""
    old, new = (
        [line.strip("\ufeff").strip() for line in text.splitlines()] for text in (before, after)
    )
    gone, come = Counter(old) - Counter(new), Counter(new) - Counter(old)
    return [line for line in old if line in gone], [line for line in new if line in come]


def tokens_of(line: str) -> list[str]:
    return re.findall(r"\w+|[^\x00-\x7f\s\ufeff]", _CHECKBOX.sub("", line))


def _wording(line: str) -> list[str]:
    """Return a line's tokens. A task keeps its author when its dates change."""
    return tokens_of(task.text if (task := task_in(line)) else line)


def _holds(words: Iterable[str], wanted: list[str]) -> bool:
    rest = iter(words)
    return all(word in rest for word in wanted)
