"""The `runs` table: each firing of a job, and each one-off prompt for the job session."""

from enum import StrEnum

from pydantic import Json

from brain.clock import TOLERANCE_SECONDS
from brain.schedule.job import Job, JobKind
from brain.schedule.timing import Timing
from brain.store import Bell
from brain.store.facts import Fact
from brain.store.origin import Address, Trust
from brain.store.table import Record, Table

# Spelt as in the index `runs_open`, or SQLite will not use that.
_OPEN = "state IN ('waiting', 'running')"
LATE_SECONDS = 5
# The `result` of a reminder that the owner has answered.
TICKED, SNOOZED = "done", "snoozed"
# The last run from before an ignored reminder stayed in Today. A migration sets it.
_NEED_NO_ANSWER = Fact[int]("runs:need no answer", 0)


class RunState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    HELD = "held"  # Given up for a reason that lies outside it, such as a usage limit.

    @property
    def is_open(self) -> bool:
        return self in (RunState.WAITING, RunState.RUNNING)


class Run(Record, frozen=True):
    job_id: int | None  # None for a one-off prompt, and for a task's own time.
    job: Json[Job]  # As it was then.
    state: RunState
    scheduled_at: float
    due_at: float  # When it was queued, or is to be tried again.
    late: bool
    trust: Trust
    nightly: str | None  # The changeset of the nightly pass that it is part of.
    result: str  # The reply, why it failed, or the button that was pressed.

    @property
    def changeset(self) -> str:
        """The changeset that holds the changes of every attempt."""
        return self.nightly or f"job:{self.id}"

    @property
    def meant_for(self) -> float:
        """The time that it stands for. Of several that were missed, that is the last."""
        timing = self.job.timing
        if self.late and timing.repeats:
            return timing.last_between(self.scheduled_at, self.due_at)
        return self.scheduled_at


class Runs(Table[Run]):
    name, record = "runs", Run

    def find(self, number: int) -> Run | None:
        return self._first("id = ?", number)

    def of_turn(self, turn: int) -> Run | None:
        return self._first("turn_id = ?", turn)

    def first_due(self, kind: JobKind, now: float) -> Run | None:
        return self._first(f"{_OPEN} AND kind = ? AND due_at <= ? ORDER BY due_at, id", kind, now)

    def next_due(self, kind: JobKind) -> float | None:
        sql = f"SELECT min(due_at) FROM runs WHERE {_OPEN} AND kind = ?"
        due: float | None = self._store.value(sql, kind)
        return due

    def delivered(self, count: int) -> list[Run]:
        """Return the latest reminders."""
        condition = "kind = ? AND state = ? ORDER BY id DESC LIMIT ?"
        return self._select(condition, JobKind.SAY, RunState.DONE, count)

    def unanswered(self) -> list[Run]:
        """Return each reminder's latest run, if it was delivered and no button was pressed."""
        latest = "SELECT max(id) FROM runs WHERE job_id IS NOT NULL AND id > ? GROUP BY job_id"
        condition = f"id IN ({latest}) AND kind = ? AND state = ? AND result = '' ORDER BY id"
        return self._select(condition, _NEED_NO_ANSWER.get(self._store), JobKind.SAY, RunState.DONE)

    def last_time(self, job_id: int) -> float | None:
        """Return the time for which a job's latest run was scheduled."""
        run = self._first("job_id = ? ORDER BY id DESC", job_id)
        return run.scheduled_at if run else None

    def of_task_times(self, since: float) -> list[Run]:
        """Return the reminders that tasks' own times have set off."""
        return self._select("job_id IS NULL AND kind = ? AND scheduled_at >= ?", JobKind.SAY, since)

    def add(
        self,
        job_id: int | None,
        job: Job,
        scheduled_at: float,
        now: float,
        *,
        late: bool = False,
        trust: Trust = Trust.OWNER,
        nightly: str | None = None,
    ) -> int:
        """Queue a run. A job has one open run at most, so those that pile up become one."""
        with self._store.transaction():
            self._store.ring(Bell.SCHEDULER)
            sql = f"UPDATE runs SET due_at = min(due_at, ?) WHERE job_id = ? AND {_OPEN}"
            return self._store.value(f"{sql} RETURNING id", now, job_id) or self._insert(
                job_id=job_id,
                job=job.model_dump_json(),
                kind=job.kind,
                state=RunState.WAITING,
                scheduled_at=scheduled_at,
                due_at=now,
                late=late,
                trust=trust,
                nightly=nightly,
                result="",
            )

    def add_prompt(
        self,
        prompt: str,
        trust: Trust = Trust.OWNER,
        nightly: str | None = None,
        asked_by: Address | None = None,
    ) -> int:
        """Queue a one-off prompt, whose reply is not sent to the owner."""
        now, zone = self._now(), self._store.clock.zone
        job = Job(
            kind=JobKind.PROMPT, text=prompt, timing=Timing(zone=zone, at=now), asked_by=asked_by
        )
        return self.add(None, job, now, now, trust=trust, nightly=nightly)

    def begin(self, run: Run, turn: int | None = None) -> None:
        self._update(run.id, state=RunState.RUNNING, turn_id=turn)

    def distrust(self, run: Run) -> None:
        """Record that the run has read outside text."""
        self._update(run.id, trust=Trust.OUTSIDE)

    def postpone(self, run: Run, until: float) -> None:
        self._update(run.id, state=RunState.WAITING, due_at=until, late=True)
        self._store.ring(Bell.SCHEDULER)

    def close(self, run: Run, state: RunState, result: str = "") -> None:
        self._update(run.id, state=state, result=result)
        if run.job_id is None:
            self._store.ring(Bell.RUN, run.id)

    def withdraw(self, job_id: int) -> bool:
        """Drop a job's run if it has not begun; return whether there was one."""
        return self._delete("job_id = ? AND state = ?", job_id, RunState.WAITING) > 0

    def take_premature(self, now: float) -> list[Run]:
        """Remove and return the runs that fired as overdue, though their time is yet to come."""
        is_overdue = f"late AND due_at > scheduled_at + {TOLERANCE_SECONDS}"
        condition = f"{is_overdue} AND scheduled_at > ? AND state != 'running'"
        found = self._select(condition, now)
        self._delete(condition, now)
        return found

    def retry_all(self) -> None:
        self._store.run(
            f"UPDATE runs SET due_at = ? WHERE {_OPEN} AND state = 'waiting'", self._now()
        )
        self._store.ring(Bell.SCHEDULER)

    def prune(self, before: float) -> None:
        self._delete(f"NOT {_OPEN} AND due_at < ?", before)
