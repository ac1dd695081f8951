"""Ticks, reschedules and moves tasks, through the writer. Each is found in its note afresh."""

import posixpath
import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from brain.errors import Translatable
from brain.text.encodings import keeping_lone_cr, without_lone_cr
from brain.vault.errors import VaultError
from brain.vault.markdown import edits
from brain.vault.markdown.frontmatter import newline_of
from brain.vault.markdown.links import Link, block_ids, block_of, retarget
from brain.vault.tasks import adding, lines
from brain.vault.tasks.read import checkboxes_in, task_in
from brain.vault.tasks.task import Status, Task
from brain.vault.writer import Writer


class TaskChanged(VaultError):
    def __init__(self, path: str) -> None:
        super().__init__(
            Translatable("That task has changed, or is no longer in {path}.", path=path)
        )


class Ticked(NamedTuple):
    task: Task  # As it was. If it was done already, nothing has changed.
    following: Task | None = None  # The next one, if it repeats.
    has_unknown_rule: bool = False  # So there is no next one, which the owner must be told.


class TaskEditor:
    """Each method takes a note's path and a `Task.key`, and raises `TaskChanged` if none has it."""

    def __init__(self, writer: Writer, today: date) -> None:
        self._writer, self._today = writer, today
        self._settings = writer.vault.settings.tasks

    def tick(self, path: str, key: str) -> Ticked:
        """Mark a task done today, and add the next one if it repeats."""
        settings, outcomes = self._settings, []

        def change(task: Task, others: Sequence[Task]) -> list[str | None]:
            outcomes.append(Ticked(task))
            if task.status is Status.DONE:
                return [task.source]
            new = None
            try:
                new = lines.following(task, settings, self._today) if task.repeat else None
            except VaultError:
                outcomes.append(Ticked(task, has_unknown_rule=True))
            if new:
                outcomes.append(Ticked(task, task_in(new)))
                # It is there already if this one was ticked and unticked before.
                new = None if any(other.source == new for other in others) else new
            done = lines.ticked(task, settings, self._today)
            return [done, new] if settings.next_below else [new, done]

        self._rewrite(path, key, change)
        return outcomes[-1]

    def untick(self, path: str, key: str) -> Task:
        return self._set(path, key, Status.OPEN, lambda task: lines.reopened(task, self._settings))

    def cancel(self, path: str, key: str) -> Task:
        settings, today = self._settings, self._today
        return self._set(path, key, Status.CANCELLED, lambda t: lines.cancelled(t, settings, today))

    def reschedule(self, path: str, key: str, details: adding.Details) -> Task:
        """Give a task these details; return it as it is then."""
        changed = partial(adding.with_details, details=details, settings=self._settings)
        return changed(self._edit(path, key, lambda task: changed(task).source))

    def put_off(self, path: str, key: str, days: int = 1) -> date:
        """Move a task so many days past today, or past its own day if that is later."""
        later = partial(lines.put_off, settings=self._settings, today=self._today, days=days)
        return later(self._edit(path, key, lambda task: later(task)[0]))[1]

    def move(self, path: str, key: str, target: str, heading: str = "") -> None:
        """Move a task, with what is indented under it, to the end of a section."""

        def without(note: str) -> tuple[str, str]:
            return cut(note, self._find(note, path, key)[0])

        def added(note: str, item: str) -> str:
            return edits.append(note, item, heading or adding.heading_for(note, self._settings))

        with self._writer.lock():
            if target == path:
                self._writer.rewrite(path, lambda note: added(*without(note)))
                return
            content = self._writer.vault.read_bytes(path) or b""
            try:
                note = content.decode()
            except UnicodeDecodeError:
                raise VaultError(
                    Translatable("{path} is not UTF-8 text, so it was left alone.", path=path)
                ) from None
            rest, item = without(without_lone_cr(note))
            rest = keeping_lone_cr(note, lambda _: rest)
            if taken := block_ids(item) & block_ids(self._writer.vault.peek(target)):
                raise VaultError(
                    Translatable(
                        "{path} has a block ^{block} already, so nothing moved.",
                        path=target,
                        block=min(taken),
                    )
                )
            # In this order, a failure between the two leaves it twice rather than nowhere.
            self._writer.rewrite(target, lambda note: added(note, _rebased(item, path, target)))
            self._writer.replace(path, rest.encode(), expected=content)

    def _edit(self, path: str, key: str, change: Callable[[Task], str]) -> Task:
        """Give a task another line; return it as it was."""
        return self._rewrite(path, key, lambda task, _: [change(task)])

    def _set(self, path: str, key: str, status: Status, change: Callable[[Task], str]) -> Task:
        return self._edit(path, key, lambda t: t.source if t.status is status else change(t))

    def _rewrite(
        self, path: str, key: str, change: Callable[[Task, Sequence[Task]], list[str | None]]
    ) -> Task:
        """Replace a task's line with those that `change` gives for it and the note's others."""
        found = []

        def changed(note: str) -> str:
            task, others = self._find(note, path, key)
            found.append(task)
            try:
                return _replaced(note, task, list(filter(None, change(task, others))))
            except OverflowError:
                text = Translatable("A date of that task would fall outside the years 1 to 9999.")
                raise VaultError(text) from None

        self._writer.rewrite(path, changed)
        return found[-1]

    def _find(self, note: str, path: str, key: str) -> tuple[Task, list[Task]]:
        tasks = checkboxes_in(note, self._settings, path)
        if (task := next((task for task in tasks if task.key == key), None)) is None:
            raise TaskChanged(path)
        tasks.remove(task)
        return task, tasks


def _rebased(item: str, path: str, target: str) -> str:
    """Have the links of lines from the note at `path` lead to the same from `target`."""

    def choose(link: Link) -> str | None:
        if not link.target and block_of(link.fragment) not in block_ids(item):
            return path.removesuffix(".md") if link.wiki else path
        if not link.target.startswith(("./", "../")):
            return None
        meant = posixpath.join("/", posixpath.dirname(path), link.target)
        new = posixpath.relpath(meant, f"/{posixpath.dirname(target)}")
        return new if new.startswith("../") else f"./{new}"

    return retarget(item, choose, keep_words=False, inner=True)


def _start_of(note: str, task: Task) -> int:
    """Return the offset of a task's line, which is past a byte order mark."""
    return note.index(task.source, len(note) - len(note.split("\n", task.line - 1)[-1]))


def _replaced(note: str, task: Task, new: list[str]) -> str:
    start = _start_of(note, task)
    rest = note[start + len(task.source) :]
    ending = found[0] if (found := re.match(r"\r*\n", rest)) else ""
    if not new:
        return note[:start] + rest[len(ending) :]
    return note[:start] + (ending or newline_of(note)).join(new) + rest


def cut(note: str, task: Task) -> tuple[str, str]:
    """Return the note without a task and what is indented under it, and those lines unindented."""
    start = _start_of(note, task)
    margin = task.source[: len(task.source) - len(task.source.lstrip("> \t"))]
    below, count = note[start:].split("\n"), 1
    for number, line in enumerate(below[1:], 2):
        if not line.strip("> \t\r") and line.count(">") == margin.count(">"):
            continue
        if not line.startswith((f"{margin} ", f"{margin}\t")):
            break
        count = number
    item = [line.rstrip("\r")[len(margin) :] for line in below[:count]]
    return note[:start] + "\n".join(below[count:]), "\n".join(item)
