"""Turns jobs that are due into runs, and sends the reminders. It never waits for anything slow."""

import logging
import time
from collections.abc import Sequence
from typing import Protocol

from brain.home import Home
from brain.routines import outcomes
from brain.schedule import reminders
from brain.schedule.job import JobKind
from brain.schedule.jobs import StoredJob
from brain.schedule.runs import BELL, Runs

LATE_SECONDS = 5
# In one transaction, which keeps every other unit from writing.
BATCH_SIZE = 100
log = logging.getLogger(__name__)


class Helper(Protocol):
    def tend(self, now: float) -> float | None:
        """Start slow work elsewhere if it is due; return when to be asked again."""


def fire(home: Home, now: float) -> float | None:
    """Return when the next job is due."""
    store, runs = home.store, Runs(home.store)
    if (soonest := _soonest(home)) is None or soonest > now:
        return soonest
    # The next time is saved with the run, so no crash can double or lose one.
    with store.transaction():
        sql = "SELECT * FROM jobs WHERE next_run <= ? ORDER BY next_run, id LIMIT ?"
        for row in store.rows(sql, now, BATCH_SIZE) if home.settings.cron_enabled else ():
            stored, due = StoredJob.of(row), row["next_run"]
            try:
                following = stored.readable.timing.next_after(now)
            except Exception:
                log.exception("job %d cannot be read", stored.id)
                outcomes.disable(home, stored, home.i18n.gettext("It cannot be read."))
                continue
            store.update("jobs", stored.id, next_run=following)
            runs.add(stored.id, stored.readable, due, now, late=now - due > LATE_SECONDS)
        while run := runs.first_due(JobKind.SAY, now):
            try:
                reminders.send(home, run)
            except Exception:
                log.exception("reminder %s failed", run.job_id)
                reason = home.i18n.gettext("That did not work. The log says why.")
                outcomes.failed(home, run, reason)
            else:
                outcomes.succeeded(home, run)
    return _soonest(home)


def _soonest(home: Home) -> float | None:
    times = [Runs(home.store).next_due(JobKind.SAY)]
    if home.settings.cron_enabled:
        times.append(home.store.value("SELECT min(next_run) FROM jobs"))
    return min((due for due in times if due is not None), default=None)


class Scheduler:
    def __init__(self, home: Home, helpers: Sequence[Helper]) -> None:
        self._home, self._helpers = home, helpers
        self._bell = home.bell(BELL)

    async def step(self) -> None:
        now = time.time()
        wakes = [fire(self._home, now), *(helper.tend(now) for helper in self._helpers)]
        await self._bell.wait(min((wake for wake in wakes if wake is not None), default=None))
