"""The queue of work that has come due."""

from dataclasses import dataclass
from enum import StrEnum
from sqlite3 import Row
from typing import Self

from brain.schedule.job import Job, JobKind
from brain.store import Store
from brain.store.origin import Trust

BELL = "jobs"
# Spelt as in the index `runs_open`, or SQLite will not use that.
OPEN = "state IN ('waiting', 'running')"


class RunState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    HELD = "held"  # Given up for a reason that lies outside it, such as a usage limit.

    @property
    def is_open(self) -> bool:
        return self in (RunState.WAITING, RunState.RUNNING)


@dataclass(frozen=True)
class Run:
    id: int
    job_id: int | None
    job: Job
    stage: RunState
    scheduled_at: float
    late: bool
    trust: Trust
    nightly: str | None
    result: str

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(
            *(
                row["id"],
                row["job_id"],
                Job.model_validate_json(row["job"]),
                RunState(row["state"]),
            ),
            *(row["scheduled_at"], bool(row["late"]), Trust(row["trust"]), row["nightly"]),
            row["result"] or "",
        )

    @property
    def changeset(self) -> str:
        """Holds the changes of every attempt."""
        return self.nightly or f"job:{self.id}"


class Runs:
    def __init__(self, store: Store) -> None:
        self._store = store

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
        """A job has one open run at most, so those that pile up behind it become one."""
        with self._store.transaction():
            self._store.ring(BELL)
            sql = f"UPDATE runs SET due_at = min(due_at, ?) WHERE job_id = ? AND {OPEN}"
            return self._store.value(f"{sql} RETURNING id", now, job_id) or self._store.insert(
                "runs",
                job_id=job_id,
                job=job.model_dump_json(),
                kind=job.kind,
                state=RunState.WAITING,
                scheduled_at=scheduled_at,
                due_at=now,
                late=late,
                trust=trust,
                nightly=nightly,
            )

    def find(self, number: int | str) -> Run | None:
        return self._first("id = ?", number)

    def of_turn(self, turn: int) -> Run | None:
        return self._first("turn_id = ?", turn)

    def first_due(self, kind: JobKind, now: float) -> Run | None:
        return self._first(f"{OPEN} AND kind = ? AND due_at <= ? ORDER BY due_at, id", kind, now)

    def next_due(self, kind: JobKind) -> float | None:
        due: float | None = self._store.value(
            f"SELECT min(due_at) FROM runs WHERE {OPEN} AND kind = ?", kind
        )
        return due

    def delivered(self, count: int) -> list[Run]:
        """The latest reminders."""
        sql = "SELECT * FROM runs WHERE kind = ? AND state = ? ORDER BY id DESC LIMIT ?"
        return list(map(Run.of, self._store.rows(sql, JobKind.SAY, RunState.DONE, count)))

    def begin(self, run: Run, turn: int | None = None) -> None:
        self._store.update("runs", run.id, state=RunState.RUNNING, turn_id=turn)

    def postpone(self, run: Run, until: float) -> None:
        self._store.update("runs", run.id, state=RunState.WAITING, due_at=until, late=True)
        self._store.ring(BELL)

    def close(self, run: Run, stage: RunState, result: str = "") -> None:
        self._store.update("runs", run.id, state=stage, result=result)
        if run.job_id is None:
            self._store.ring(f"run-{run.id}")

    def withdraw(self, job_id: int) -> bool:
        """Drop a job's run if it has not begun; return whether there was one."""
        sql = "DELETE FROM runs WHERE job_id = ? AND state = ?"
        return bool(self._store.run(sql, job_id, RunState.WAITING))

    def _first(self, condition: str, *values: object) -> Run | None:
        row = self._store.row(f"SELECT * FROM runs WHERE {condition} LIMIT 1", *values)
        return Run.of(row) if row else None
