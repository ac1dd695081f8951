"""Finds the open tasks that some changes wrote, by the journal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from brain.vault.journal import Action, Change
from brain.vault.layout import Vault
from brain.vault.markdown.links import without_links
from brain.vault.tasks.fields import CHECKBOX
from brain.vault.tasks.read import tasks_in
from brain.vault.tasks.task import Status, Task


def written_by(vault: Vault, changes: Iterable[Change]) -> Iterator[tuple[str, Task]]:
    """Yield each task that still stands as they wrote it, after its note. To relink is not that."""
    written: dict[str, set[str]] = defaultdict(set)
    for change in changes:
        if change.action in (Action.CREATE, Action.EDIT):
            before, after = _lines(change.before), _lines(change.after)
            if boxes := list(filter(CHECKBOX.match, after - before)):
                old = set(map(without_links, before - after))
                written[change.path].update(box for box in boxes if without_links(box) not in old)
    for path, lines in written.items():
        for task in tasks_in(vault.peek(path), vault.settings.tasks, path):
            if task.status is Status.OPEN and task.source.strip() in lines:
                yield path, task


def _lines(content: bytes | None) -> set[str]:
    return set(map(str.strip, (content or b"").decode("utf-8-sig", errors="replace").split("\n")))
