"""Finds the task that a button or a reminder is about, anywhere in the vault.

The index says where to look. The answer is always read from the note, which may be newer.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from brain.errors import BrainError
from brain.memory.index.columns import AMONG
from brain.memory.index.database import Index
from brain.schedule.job import Job, JobKind, TaskLink
from brain.schedule.jobs import Jobs, JobState, StoredJob
from brain.schedule.runs import Run, Runs
from brain.text.wikilinks import with_link_words
from brain.vault.journal import Journal
from brain.vault.names import fold
from brain.vault.tasks import Status, Task, keys

# The digest of its note's path, its key, and `s` if no other note had that key. At most 29 bytes.
REFERENCE = rf"[0-9a-f]{{{keys.DIGEST_CHARS}}}{keys.PATTERN}s?"
_SOLE = "s"
# A button names a reminder by one of these, and the number of its run or of its job.
RUN, JOB = "r", "j"


class Found(NamedTuple):
    path: str
    task: Task


class TaskFinder:
    def __init__(self, index: Index) -> None:
        self._index, self._vault, self._journal = index, index.vault, Journal(index.store)
        self._last_note = ""

    def references(self, tasks: Iterable[tuple[str, Task]]) -> list[str]:
        """Return a name for each path and task, which outlasts a tick and any move of its line."""
        placed = list(tasks)
        sql = f"SELECT key, path FROM tasks WHERE key {AMONG}"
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
        """Return the notes whose path has this digest. Each tick in a list asks for the same."""
        last, sql = self._last_note, "SELECT 1 FROM notes WHERE path = ?"
        if keys.digest(last) == digest and self._index.rows(sql, last, refresh=False):
            return [last]
        for table in ("tasks", "notes"):  # The first is quicker, and nearly always has it.
            rows = self._index.rows(f"SELECT DISTINCT path FROM {table}", refresh=False)
            if found := [path for (path,) in rows if keys.digest(path) == digest]:
                self._last_note = found[0] if len(found) == 1 else ""
                return found
        return []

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

    def unsettled(self, jobs: Iterable[StoredJob]) -> list[StoredJob]:
        return [stored for stored in jobs if not (stored.job and self.is_settled(stored.job))]

    def linked(self, job: Job) -> Job:
        """Return a new reminder with its task, if it has one, so that a tick cancels it."""
        found = None if job.task else self.of_reminder(job)
        return job.model_copy(update={"task": self.link(found)}) if found else job

    def of_reminder(self, job: Job) -> Found | None:
        """Return a reminder's task: the linked one, or else the one open task of its very words.

        That is looked for in its notes or, if it has none, anywhere.
        """
        if job.task:
            return self.follow(job.task)
        if job.kind is not JobKind.SAY or job.timing.repeats:
            return None
        paths, wanted = list(job.notes), words_of(job.text)
        with suppress(BrainError):  # The vault is away.
            paths = paths or self._notes_with_open(job.text)
        found = [
            each
            for path in paths
            for each in self.in_note(path)
            if each.task.status is Status.OPEN and words_of(each.task.text) == wanted
        ]
        return found[0] if len(found) == 1 and not found[0].task.repeat else None

    def in_note(self, path: str) -> list[Found]:
        from brain.vault.tasks.read import checkboxes_in  # Today often needs only the index.

        tasks = checkboxes_in(self._vault.peek(path), self._vault.settings.tasks, path)
        return [Found(path, task) for task in tasks]

    def _notes_with_open(self, text: str) -> list[str]:
        sql = "SELECT DISTINCT path FROM tasks WHERE key > ?1 AND key < ?1 || 'g'"
        start = keys.digest(self._vault.settings.tasks.global_filter + text)
        rows = self._index.rows(f"{sql} AND +status = 'open' LIMIT 2", start, refresh=False)
        return [path for (path,) in rows]

    def _holders(self, key: str, *, refresh: bool) -> list[str]:
        rows = self._index.rows("SELECT path FROM tasks WHERE key = ?", key, refresh=refresh)
        return [path for (path,) in rows]

    def _with_key(self, paths: Sequence[str], key: str) -> Found | None:
        found = [each for path in paths for each in self.in_note(path) if each.task.key == key]
        return found[0] if len(found) == 1 else None


def _key_in(reference: str) -> str:
    return reference[keys.DIGEST_CHARS :].removesuffix(_SOLE)


def words_of(text: str) -> list[str]:
    """Return a task's words as they read, without its tags. One with no letters is one word."""
    text = fold(with_link_words(text))
    return re.findall(r"\w+", re.sub(r"(?<!\S)#[^\W\d]\S*", "", text)) or text.split()
