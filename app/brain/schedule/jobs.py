"""The `jobs` table. Changes are journalled, so that they show in a receipt and can be undone."""

from enum import StrEnum
from sqlite3 import Row
from typing import Self

from pydantic import BaseModel, ValidationError

from brain.errors import BrainError, Translatable
from brain.owners import HOUSEHOLD
from brain.schedule.job import Job, JobKind
from brain.schedule.runs import Runs
from brain.store import Bell, Store
from brain.store.origin import SERVED
from brain.vault.journal import Action, Author, Change, Journal


class JobState(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    DISABLED = "disabled"  # By failures.


class StoredJob(BaseModel, frozen=True, defer_build=True):
    id: int
    job: Job | None  # None if it cannot be read, as when its zone has left the system.
    state: JobState
    next_run: float | None

    @classmethod
    def of(cls, row: Row) -> Self:
        try:
            job = Job.model_validate_json(row["job"])
        except ValidationError:
            job = None
        return cls(id=row["id"], job=job, state=row["state"], next_run=row["next_run"])

    @classmethod
    def sides(cls, change: Change) -> tuple[Self | None, Self | None]:
        """Return the job as it was before and after a change in the journal."""
        before, after = (
            cls.model_validate_json(side) if side else None
            for side in (change.before, change.after)
        )
        return before, after

    @property
    def is_theirs(self) -> bool:
        """Whether the served person may change it: the admin, its maker, or whom it reminds.

        A prompt runs with its maker's rights, so nobody else but the admin may word or start it.
        """
        if not (household := HOUSEHOLD.get()) or household.me.is_admin:
            return True
        if not (job := self.job):
            return False
        is_reminded = job.kind is JobKind.SAY and household.me in household.meant_by(job.names)
        return is_reminded or SERVED.get().has(job.asked_by)

    @property
    def readable(self) -> Job:
        if self.job is None:
            raise BrainError(
                Translatable(
                    "Job {number} cannot be read. Remove it and add it again.", number=self.id
                )
            )
        return self.job


class Jobs:
    def __init__(self, store: Store, journal_as: tuple[str, Author] | None = None) -> None:
        """Journal each change under `journal_as`, a changeset and its author, if that is given."""
        self._store, self._journal_as = store, journal_as
        self._runs, self._journal = Runs(store), Journal(store)

    def find(self, number: int) -> StoredJob | None:
        row = self._store.row("SELECT * FROM jobs WHERE id = ?", str(number))
        return StoredJob.of(row) if row else None

    def get(self, number: int) -> StoredJob:
        if (found := self.find(number)) is None:
            raise BrainError(
                Translatable(
                    "There is no job {number}. A one-shot is removed once it has run.",
                    number=number,
                )
            )
        return found

    def count(self, state: JobState | None = None) -> int:
        sql = "SELECT count(*) FROM jobs WHERE ?1 IS NULL OR state = ?1"
        return int(self._store.value(sql, state))

    def due(self, now: float, count: int) -> list[StoredJob]:
        sql = "SELECT * FROM jobs WHERE next_run <= ? ORDER BY next_run, id LIMIT ?"
        return list(map(StoredJob.of, self._store.rows(sql, now, count)))

    def next_due(self) -> float | None:
        due: float | None = self._store.value("SELECT min(next_run) FROM jobs")
        return due

    def set_next_run(self, number: int, at: float | None) -> None:
        self._store.run("UPDATE jobs SET next_run = ? WHERE id = ?", at, number)

    def mark_succeeded(self, number: int) -> None:
        """Reset its count of failures. A one-shot has then done its work, and is removed."""
        self._store.run("UPDATE jobs SET failures = 0 WHERE id = ?", number)
        sql = "DELETE FROM jobs WHERE id = ? AND next_run IS NULL AND state = ?"
        self._store.run(sql, number, JobState.ACTIVE)

    def mark_failed(self, number: int) -> int:
        """Count a failure; return how many there have been in a row."""
        sql = "UPDATE jobs SET failures = failures + 1 WHERE id = ? RETURNING failures"
        return int(self._store.value(sql, number) or 0)

    def soonest(self, count: int = -1, skip: int = 0) -> list[StoredJob]:
        sql = "SELECT * FROM jobs ORDER BY next_run NULLS LAST, id LIMIT ? OFFSET ?"
        return list(map(StoredJob.of, self._store.rows(sql, count, skip)))

    def add(self, job: Job, now: float, number: int | None = None) -> StoredJob:
        """Store a job. If the very same one exists, return that, so a retried turn adds no copy."""
        text, first = job.model_dump_json(), _upcoming(job, now)
        with self._store.transaction():
            if row := self._store.row(
                "SELECT * FROM jobs WHERE next_run = ? AND job = ?", first, text
            ):
                return StoredJob.of(row)
            sql = "INSERT INTO jobs (id, job, state) VALUES (?, ?, ?) RETURNING id"
            number = int(self._store.value(sql, number, text, JobState.ACTIVE))
            return self._put(
                None, StoredJob(id=number, job=job, state=JobState.ACTIVE, next_run=first)
            )

    def edit(self, number: int, job: Job, now: float) -> StoredJob:
        with self._store.transaction():
            old = _theirs(self.get(number))
            new = _theirs(old.model_copy(update={"job": job}))
            # Drop any waiting run, which holds the old job. The next time is then set afresh.
            waited = self._runs.withdraw(number)
            if old.state is JobState.ACTIVE and (waited or job.timing != old.readable.timing):
                new = new.model_copy(update={"next_run": _upcoming(job, now)})
            return self._put(old, new)

    def switch(self, number: int, state: JobState, now: float) -> StoredJob:
        with self._store.transaction():
            old = _theirs(self.get(number))
            if old.state is state:
                return old
            self._runs.withdraw(number)
            next_run = _upcoming(old.readable, now) if state is JobState.ACTIVE else None
            return self._put(old, old.model_copy(update={"state": state, "next_run": next_run}))

    def remove(self, number: int) -> StoredJob:
        with self._store.transaction():
            old = _theirs(self.get(number))
            self._runs.withdraw(number)
            self._store.run("DELETE FROM jobs WHERE id = ?", number)
            self._record(number, old, None)
            return old

    def run_now(self, number: int, now: float) -> StoredJob:
        """Queue an extra run. The next one stays where it is."""
        with self._store.transaction():
            found = _theirs(self.get(number))
            self._runs.add(number, found.readable, now, now)
            return found

    def reverse(self, changeset: str, now: float) -> tuple[list[StoredJob], list[StoredJob]]:
        """Undo a changeset's changes to jobs; return the jobs put back, and those changed since."""
        undone: dict[int, StoredJob] = {}
        kept: dict[int, StoredJob] = {}
        with self._store.transaction():
            changes = self._journal.standing(changeset, jobs_only=True)
            for number, change in reversed(changes.items()):
                before, after = StoredJob.sides(change)
                subject = before or after
                assert subject
                done = subject.id not in kept and self._put_back(subject.id, before, after, now)
                (undone if done else kept)[subject.id] = subject
                if done:
                    self._journal.mark_undone(number)
        return list(undone.values()), list(kept.values())

    def _put_back(
        self, number: int, before: StoredJob | None, after: StoredJob | None, now: float
    ) -> bool:
        present = self.find(number)
        if before is None:
            if present:
                self.remove(number)
        elif before.job and after is None:
            self.switch(
                self.add(before.job, now, None if present else number).id, before.state, now
            )
        elif before.job and present and after and present.job == after.job:
            self.edit(number, before.job, now)
            self.switch(number, before.state, now)
        elif present:
            return False
        return True

    def _put(self, old: StoredJob | None, new: StoredJob) -> StoredJob:
        self._store.run(
            "UPDATE jobs SET state = ?, next_run = ?, failures = 0, job = coalesce(?, job)"
            " WHERE id = ?",
            *(new.state, new.next_run, new.job and new.job.model_dump_json(), new.id),
        )
        self._record(new.id, old, new)
        return new

    def _record(self, number: int, old: StoredJob | None, new: StoredJob | None) -> None:
        if self._journal_as and old != new:
            before, after = (s.model_dump_json().encode() if s else None for s in (old, new))
            self._journal.record(*self._journal_as, Change(Action.JOB, str(number), before, after))
        self._store.ring(Bell.SCHEDULER)


def _theirs(stored: StoredJob) -> StoredJob:
    if not stored.is_theirs:
        raise BrainError(
            Translatable(
                "Job {number} is somebody else's. Only they or the admin can do that.",
                number=stored.id,
            )
        )
    return stored


def _upcoming(job: Job, now: float) -> float | None:
    """Return its next time. One whose last time has passed keeps that time, and runs late."""
    return job.timing.next_after(now) or job.timing.until or job.timing.at
