"""Turns due jobs and tasks into runs, and sends the reminders. It waits for nothing slow."""

import logging
import math
from collections.abc import Sequence
from typing import Protocol

from brain.clock import TOLERANCE_SECONDS
from brain.errors import BrainError
from brain.locales import Translator
from brain.routines import clock_change
from brain.routines.outcomes import Outcomes
from brain.schedule.job import JobKind
from brain.schedule.jobs import Jobs, StoredJob
from brain.schedule.reminders import Reminders
from brain.schedule.runs import LATE_SECONDS, Run, Runs
from brain.store import Bell, Store

# In one transaction, which keeps every other unit from writing.
BATCH_SIZE = 100

log = logging.getLogger(__name__)


class Worker(Protocol):
    def tend(self, now: float) -> float | None:
        """Start slow work elsewhere if it is due; return when to be asked again."""


class Scheduler:
    def __init__(
        self,
        store: Store,
        i18n: Translator,
        reminders: Reminders,
        outcomes: Outcomes,
        *,
        is_on: bool,
    ) -> None:
        self._store, self._i18n, self._is_on = store, i18n, is_on
        self._reminders, self._outcomes = reminders, outcomes
        self._jobs, self._runs = Jobs(store), Runs(store)
        self._last_seen = math.inf  # The clock may also have been set back while we were down.
        self._next_task: float | None = None

    def fire(self, now: float) -> float | None:
        """Fire what is due; return when the next job is."""
        if now < self._last_seen - TOLERANCE_SECONDS:
            clock_change.recover(self._store, now)
        self._last_seen = now
        self._next_task = self._queue_tasks(now) if self._is_on else None
        if (soonest := self._soonest()) is None or soonest > now:
            return soonest
        # The next time is saved with the run, so no crash can double or lose one.
        with self._store.transaction():
            if self._is_on:
                for stored in self._jobs.due(now, BATCH_SIZE):
                    self._queue_run(stored, now)
            while run := self._runs.first_due(JobKind.SAY, now):
                self._remind(run)
        return self._soonest()

    def _queue_tasks(self, now: float) -> float | None:
        try:
            return self._reminders.task_times.queue_due(now)
        except BrainError as error:  # Such as a vault that is away, of which the owner is told.
            log.debug("tasks cannot be read: %s", error)
        except Exception:
            log.exception("tasks cannot be read")
        return None

    def _queue_run(self, stored: StoredJob, now: float) -> None:
        due = stored.next_run or now
        try:
            following = stored.readable.timing.next_after_run(due, now)
        except Exception:
            log.exception("job %d cannot be read", stored.id)
            self._outcomes.disable(stored, self._i18n.gettext("It cannot be read."))
            return
        self._jobs.set_next_run(stored.id, following)
        is_late = now - due > LATE_SECONDS
        if not (clock_change.was_never_due(self._store, stored.id, following) and is_late):
            self._runs.add(stored.id, stored.readable, due, now, late=is_late)

    def _remind(self, run: Run) -> None:
        try:
            self._reminders.send(run)
        except Exception:
            log.exception("reminder %s failed", run.job_id)
            self._outcomes.failed(run, self._i18n.gettext("That did not work. The log says why."))
        else:
            self._outcomes.succeeded(run)

    def _soonest(self) -> float | None:
        times = [self._runs.next_due(JobKind.SAY), self._jobs.next_due() if self._is_on else None]
        return min((due for due in (*times, self._next_task) if due is not None), default=None)


class SchedulerLoop:
    def __init__(self, store: Store, scheduler: Scheduler, workers: Sequence[Worker]) -> None:
        self._clock, self._scheduler, self._workers = store.clock, scheduler, workers
        self._listener = store.listen(Bell.SCHEDULER)

    async def step(self) -> None:
        now = self._clock.now()
        wakes = [self._scheduler.fire(now), *(worker.tend(now) for worker in self._workers)]
        await self._listener.wait(min((wake for wake in wakes if wake is not None), default=None))
