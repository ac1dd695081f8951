"""Gives each open task that has a time its reminder, once, and an appointment a warning before.

The vault is the only record of these times, so a tick or an edit anywhere takes effect by itself.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from brain.memory.index import views
from brain.memory.index.database import Index
from brain.memory.index.views import NO_CONFLICT_COPY
from brain.owners import Owners
from brain.schedule import cron
from brain.schedule.job import TEXT_MAX_CHARS, Job, JobKind
from brain.schedule.runs import LATE_SECONDS, Run, Runs
from brain.schedule.task_finder import Found, TaskFinder
from brain.schedule.timing import Timing
from brain.store import Bell, Store
from brain.store.facts import Fact
from brain.store.origin import Address
from brain.vault.tasks import Status, Task, keys

# A task that first shows up after its time, as from a phone that synced late, reminds this long.
GRACE_SECONDS = 3600
# How often the floor rises. After a start, the index has this long to catch up.
CHECK_SECONDS = 300
# With no session to keep the index current, a change of up to this size is indexed here.
REFRESH_MAX_BYTES = 200_000
# No time before this reminds. It stands still while we are down, so nothing is missed then.
_FLOOR = Fact[float | None]("task times from", None)
# By the digest of a task's words: the owner who had it added, if they are not the admin.
_ASKED_BY = Fact[Address | None]("task of:{}", None)
_END = date(9000, 1, 1)  # The very last days cannot be put in a zone.
# Spelt as in the index `tasks_by_time`, or SQLite will not use that.
_TIMED = (
    "time IS NOT NULL AND coalesce(reminder, day, start) BETWEEN ? AND ? AND +status = 'open'"
    f" AND {NO_CONFLICT_COPY}"
)


class Timed(NamedTuple):
    at: float
    path: str
    task: Task
    starts_at: float | None = None  # If `at` is that of a warning.


def timed_tasks(index: Index, after: float, until: float | None = None) -> list[Timed]:
    """Return the open tasks whose times are later than `after`, soonest first, by the index."""
    clock, day = index.clock, timedelta(1)  # A skipped hour can put a time on the next day.
    days = str(clock.local(after).date() - day), str(clock.local(until).date() if until else _END)
    found = [
        Timed(cron.first_instant(row.task.at, clock.zone), row.path, row.task)
        for row in views.tasks(index, _TIMED, *days, refresh=False)
        if row.task.at and not (row.outside and index.vault.is_attachment(row.path))
    ]
    return sorted((each for each in found if each.at > after), key=lambda each: each[:2])


def remind_whoever_asked(store: Store, owners: Owners, task: Task, asker: Address | None) -> None:
    """Have a task's reminders go to this owner. Any other task's go to the admin."""
    is_other = owners.recipient(asker) != owners.admin
    _ASKED_BY.of(keys.digest(task.text)).set(store, asker if is_other else None)


class TaskTimes:
    def __init__(self, index: Index, warning_seconds: int) -> None:
        self._index, self._store, self._warning = index, index.store, warning_seconds
        self._finder, self._runs = TaskFinder(index), Runs(index.store)
        self._checked_at: float | None = None

    def queue_due(self, now: float) -> float | None:
        """Queue a run for each task whose time has come; return the next time, if it is today."""
        store, checked_at = self._store, self._checked_at
        if (floor := _FLOOR.get(store)) is None or floor > now:
            # A vault's old tasks are overdue in Today, and no news.
            _FLOOR.set(store, floor := now - GRACE_SECONDS)
        is_current = False
        if checked_at is None or abs(now - checked_at) >= CHECK_SECONDS:
            self._checked_at = None  # If the vault is away, it is as after a start.
            is_current = store.has_listener(Bell.SESSION) or self._index.refresh_quickly(
                REFRESH_MAX_BYTES, patient=True
            )
        timed = timed_tasks(self._index, floor, now + self._warning)
        timed = sorted([*timed, *self._warnings(timed, now)], key=lambda each: each.at)
        if due := [each for each in timed if each.at <= now]:
            for each in self._news(due, self._runs.of_task_times(floor - self._warning)):
                is_late = now - each.at > LATE_SECONDS and not each.starts_at
                self._runs.add(None, self._job(each), each.at, now, late=is_late)
        if is_current and checked_at is not None:
            _FLOOR.set(store, max(floor, now - GRACE_SECONDS))
        self._checked_at = self._checked_at or now
        return next((each.at for each in timed if each.at > now), None)

    def _warnings(self, timed: list[Timed], now: float) -> Iterator[Timed]:
        """Yield a warning for each appointment that has not begun."""
        for each in timed:
            if self._warning and each.task.is_appointment and each.at > now:
                yield each._replace(at=each.at - self._warning, starts_at=each.at)

    def _news(self, due: list[Timed], earlier: list[Run]) -> Iterator[Timed]:
        """Yield the tasks that have not reminded, wherever they were or however worded then."""
        told = {(run.scheduled_at, run.job.text) for run in earlier}
        for each in due:
            text = _text(each.task)
            if (each.at, text) in told:
                continue
            present = [found.task for found in self._finder.in_note(each.path)]
            if not any(t.key == each.task.key and t.status is Status.OPEN for t in present):
                continue  # The index is behind.
            texts = set(map(_text, present))
            here = (r for r in earlier if r.scheduled_at == each.at and each.path in r.job.notes)
            if all(run.job.text in texts for run in here):
                told.add((each.at, text))
                yield each

    def _job(self, timed: Timed) -> Job:
        link = self._finder.link(Found(timed.path, timed.task), is_its_time=True)
        return Job(
            kind=JobKind.SAY,
            text=_text(timed.task),
            timing=Timing(zone=self._store.clock.zone, at=timed.at),
            notes=(timed.path,),
            asked_by=_ASKED_BY.of(keys.digest(timed.task.text)).get(self._store),
            task=link.model_copy(update={"starts_at": timed.starts_at}),
        )


def _text(task: Task) -> str:
    return task.title[:TEXT_MAX_CHARS]
