"""Finds a task anywhere in the vault: by a reference, for a button or a reminder, or by its words.

The index says where to look. The answer is always read from the note, which may be newer.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from brain.errors import BrainError
from brain.schedule.job import Job, TaskLink
from brain.schedule.jobs import Jobs, JobState
from brain.schedule.runs import Run, Runs
from brain.text.wikilinks import with_link_words
from brain.vault.journal import Journal
from brain.vault.names import fold
from brain.vault.tasks import Status, Task, checkboxes_in, keys

if TYPE_CHECKING:
    from brain.memory.index.database import Index

# The digest of its note's path, its key, and `s` if no other note had that key. At most 29 bytes.
REFERENCE = rf"[0-9a-f]{{{keys.DIGEST_CHARS}}}{keys.PATTERN}s?"
_SOLE = "s"
# A button names a reminder by one of these, and the number of its run or of its job.
RUN, JOB = "r", "j"
MAX_CANDIDATES = 10


class Found(NamedTuple):
    path: str
    task: Task


class NoSuchTask(BrainError):
    """Some words name no task, or several. The message lists the candidates."""

    def __init__(self, problem: str, candidates: Sequence[Found]) -> None:
        shown = candidates[:MAX_CANDIDATES]
        lines = [f"{path}:{task.line} {task.source.strip()[:200]}" for path, task in shown]
        if (more := len(candidates) - MAX_CANDIDATES) > 0:
            lines.append(f"And {more} more.")
        super().__init__("\n".join([problem, *lines]))


class TaskFinder:
    def __init__(self, index: "Index") -> None:
        self._index, self._vault, self._journal = index, index.vault, Journal(index.store)

    def references(self, tasks: Iterable[tuple[str, Task]]) -> list[str]:
        """Return a name for each path and task, which outlasts a tick and any move of its line."""
        placed = list(tasks)
        sql = "SELECT key, path FROM tasks WHERE key IN (SELECT value FROM json_each(?))"
        rows = self._index.rows(sql, json.dumps([task.key for _, task in placed]), refresh=False)
        holders: defaultdict[str, list[str]] = defaultdict(list)
        for key, path in rows:
            holders[key].append(path)
        return [
            keys.digest(path) + task.key + (_SOLE if holders[task.key] in ([], [path]) else "")
            for path, task in placed
        ]

    def find(self, reference: str, *, refresh: bool = True) -> Found | None:
        """Return the task of a reference, unless it is gone or has other words or dates by now."""
        note, key = reference[: keys.DIGEST_CHARS], _key_in(reference)
        own = [path for path in self._holders(key, refresh=False) if keys.digest(path) == note]
        if found := self._with_key(own, key):
            return found
        holders = self._holders(key, refresh=refresh)
        # The index has no row for a checkbox that lacks the global filter.
        if found := self._with_key(self.notes_with_digest(note), key):
            return found
        if not reference.endswith(_SOLE):
            former = self._journal.former_paths
            holders = [path for path in holders if note in map(keys.digest, former(path))]
        return self._with_key(holders, key)

    def notes_with_digest(self, digest: str) -> list[str]:
        rows = self._index.rows("SELECT path FROM notes", refresh=False)
        return [path for (path,) in rows if keys.digest(path) == digest]

    def link(self, found: Found, *, is_its_time: bool = False) -> TaskLink:
        (reference,) = self.references([found])
        return TaskLink(path=found.path, reference=reference, is_its_time=is_its_time)

    def follow(self, link: TaskLink) -> Found | None:
        """Return the task that a reminder is about, even if it has been given other dates."""
        key = _key_in(link.reference)
        words = key[: keys.DIGEST_CHARS]
        alike = [found for found in self.in_note(link.path) if found.task.key.startswith(words)]
        if exact := next((found for found in alike if found.task.key == key), None):
            return exact
        if len(alike) == 1 and not alike[0].task.repeat:
            return alike[0]
        with suppress(BrainError):  # The vault is away, and the reminder must not wait for it.
            return self.find(link.reference, refresh=False)
        return None

    def is_settled(self, job: Job) -> bool:
        """Whether a reminder is needless, since its task was closed or given another time."""
        if not (link := job.task) or not (found := self.follow(link)):
            return False
        is_moved = link.is_its_time and found.task.at and found.task.key != _key_in(link.reference)
        return bool(is_moved) or found.task.status is not Status.OPEN

    def ignored(self) -> list[Run]:
        """Return the reminders that nobody has answered, oldest first, each job's latest only.

        A task's own time is not among them, since the task itself is still open.
        """
        store = self._index.store

        def was_stopped(run: Run) -> bool:
            stored = Jobs(store).find(run.job_id or 0)
            has_more = run.job.timing.repeats and run.job.timing.next_after(run.scheduled_at)
            return bool(has_more) and not (stored and stored.state is JobState.ACTIVE)

        runs = Runs(store).unanswered()
        return [run for run in runs if not (was_stopped(run) or self.is_settled(run.job))]

    def of_reminder(self, job: Job) -> Found | None:
        """Return a reminder's task: the linked one, or an open one of its words in its notes."""
        if job.task:
            return self.follow(job.task)
        wanted = _words(job.text)
        found = [
            each
            for path in job.notes
            for each in self.in_note(path)
            if each.task.status is Status.OPEN and _words(each.task.text) == wanted
        ]
        is_plain = len(found) == 1 and not (found[0].task.repeat or job.timing.repeats)
        return found[0] if is_plain else None

    def named(self, words: str, note: str = "", *, is_open: bool = True) -> Found:
        """Return the one task that has these words, by preference an open one, or a closed one.

        `note` narrows it to a path, or to `path:line`. Raises `NoSuchTask`.
        """
        wanted = _words(words)
        if not wanted:
            raise BrainError("Give the task's words.")
        tasks = [(_words(found.task.text), found) for found in self._candidates(wanted, note)]
        exact = [found for own, found in tasks if own == wanted]
        partly = [found for own, found in tasks if _shared(wanted, own) == len(wanted)]

        def preferred(found: Iterable[Found]) -> list[Found]:
            return [each for each in found if (each.task.status is Status.OPEN) == is_open]

        # If the very words are on a closed task, they may not mean a longer one that is open.
        fits = preferred(exact) or exact + preferred(partly) if exact else preferred(partly)
        fits = fits or partly
        if len(fits) == 1:
            return fits[0]
        if fits:
            raise NoSuchTask(f"Several tasks fit {words!r}. Give its `note` as path:line.", fits)
        tasks.sort(key=lambda each: -_shared(wanted, each[0]))
        near = preferred(found for own, found in tasks if note or _shared(wanted, own))
        hint = " These are the nearest:" if near else " If it is a list's item, give its `note`."
        raise NoSuchTask(f"No task fits {words!r}.{hint}", near)

    def in_note(self, path: str) -> list[Found]:
        tasks = checkboxes_in(self._vault.peek(path), self._vault.settings.tasks, path)
        return [Found(path, task) for task in tasks]

    def _candidates(self, wanted: Sequence[str], note: str) -> list[Found]:
        from brain.memory.index import views

        if note:
            name, line = re.findall(r"(?s)^(.*?)(?::(\d{1,9}))?\Z", note)[0]
            path = self._vault.locate_note(name.strip("[]"))
            if (self._vault.root / path).is_file():
                return [f for f in self.in_note(path) if not line or f.task.line == int(line)]
            raise BrainError(f"There is no note at {path}.")
        # Making a `Task` of each row would take longer than all the rest.
        texts = self._index.rows("SELECT DISTINCT text FROM tasks")
        fits = [text for (text,) in texts if any(map(fold(text).__contains__, wanted))]
        among = "text IN (SELECT value FROM json_each(?)) ORDER BY path, line"
        rows = views.tasks(self._index, among, json.dumps(fits), refresh=False)
        return [Found(row.path, row.task) for row in rows]

    def _holders(self, key: str, *, refresh: bool) -> list[str]:
        rows = self._index.rows("SELECT path FROM tasks WHERE key = ?", key, refresh=refresh)
        return [path for (path,) in rows]

    def _with_key(self, paths: Sequence[str], key: str) -> Found | None:
        found = [each for path in paths for each in self.in_note(path) if each.task.key == key]
        return found[0] if len(found) == 1 else None


def _key_in(reference: str) -> str:
    return reference[keys.DIGEST_CHARS :].removesuffix(_SOLE)


def _words(text: str) -> list[str]:
    """Return a task's words as they read, without its tags. One with no letters is one word."""
    text = fold(with_link_words(text))
    return re.findall(r"\w+", re.sub(r"(?<!\S)#[^\W\d]\S*", "", text)) or text.split()


def _shared(wanted: Sequence[str], own: Sequence[str]) -> int:
    return sum(word in own for word in wanted)
