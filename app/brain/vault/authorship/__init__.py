"""Tells who wrote each line of a note, by the journal."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from brain.vault.journal import Action, Journal, Role
from brain.vault.markdown.links import without_links
from brain.vault.tasks.read import task_in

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
        gone, new = difference(before, after)
        repeated = change.excerpts.repeated if change.excerpts else []
        new = list(set(new).difference(map(str.strip, before.splitlines()), repeated))
        carries_text = author.role is Role.OWNER and change.action is not Action.ENTRY
        if carries_text or author.role not in roles:
            # Such as upkeep or an undo: a line that they reword stays whose it was.
            known = [words for line in gone if line in found and (words := wording(line))]
            new = [line for line in new if any(holds(wording(line), old) for old in known)]
        relinked = {without_links(line) for line in gone if line not in found}
        new = [line for line in new if without_links(line) not in relinked]
        others = [words for line in gone if line not in found and (words := wording(line))]
        found.update(line for line in new if not any(holds(wording(line), o) for o in others))
    return found


def difference(before: str, after: str) -> tuple[list[str], list[str]]:
    """Return the lines that went, and those that came, each in their order."""
    old, new = (
        [line.strip("\ufeff").strip() for line in text.splitlines()] for text in (before, after)
    )
    gone, come = Counter(old) - Counter(new), Counter(new) - Counter(old)
    return [line for line in old if line in gone], [line for line in new if line in come]


def tokens_of(line: str) -> list[str]:
    return re.findall(r"\w+|[^\x00-\x7f\s\ufeff]", _CHECKBOX.sub("", line))


def wording(line: str) -> list[str]:
    """Return a line's tokens. A task keeps its author when its dates change."""
    return tokens_of(task.text if (task := task_in(line)) else line)


def holds(words: Iterable[str], wanted: list[str]) -> bool:
    """Whether the wanted words are all among these, in their order."""
    rest = iter(words)
    return all(word in rest for word in wanted)
