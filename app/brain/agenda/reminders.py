"""Lists the reminders that are yet to come in a span of days, and those that were ignored."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from brain.agenda.items import Item, Kind
from brain.clock import Clock
from brain.owners import HOUSEHOLD
from brain.schedule.job import Job, JobKind
from brain.schedule.jobs import Jobs
from brain.schedule.task_finder import JOB, RUN, TaskFinder
from brain.store import Store


def upcoming(store: Store, finder: TaskFinder, first: date, last: date) -> Iterator[Item]:
    clock = store.clock

    def start_of(day: date) -> float:
        return datetime.combine(day, time(), clock.zone).timestamp()

    end = start_of(last + timedelta(1))
    for stored in Jobs(store).due(end - 1, -1):
        job, at = stored.job, stored.next_run
        if not job or job.kind is not JobKind.SAY or not _is_theirs(job) or finder.is_settled(job):
            continue
        # One whose time has passed, as when nothing is running, is yet to be delivered.
        if at is not None and at < start_of(first) and first > clock.today():
            at = job.timing.next_after(start_of(first) - 1)
        subject = "" if job.timing.repeats else f"{JOB}{stored.id}"
        while at is not None and at < end:
            yield (item := _item(clock, finder, job, at)._replace(job=stored.id, subject=subject))
            following = max(item.day + timedelta(1), clock.today())
            at = job.timing.next_after(start_of(following) - 1)


def ignored(clock: Clock, finder: TaskFinder) -> Iterator[Item]:
    for run in (run for run in finder.ignored() if _is_theirs(run.job)):
        item = _item(clock, finder, run.job, run.meant_for)
        yield item._replace(job=run.job_id, run=run.id, subject=f"{RUN}{run.id}")


def _is_theirs(job: Job) -> bool:
    """Whether a reminder goes to whoever is being served."""
    if not (household := HOUSEHOLD.get()):
        return True
    if meant := household.meant_by(job.names):
        return household.me in meant
    asker = next(
        (each for each in household.people if job.asked_by and each.has(job.asked_by)), None
    )
    return asker == household.me if asker else household.me.is_admin


def _item(clock: Clock, finder: TaskFinder, job: Job, at: float) -> Item:
    local, found = clock.local(at), finder.of_reminder(job)
    return Item(
        Kind.REMINDER,
        job.text,
        local.date(),
        local.time().replace(second=0, microsecond=0),
        overdue=local.date() < clock.today(),
        note=found.path if found else next(iter(job.notes), None),
        task=found.task if found else None,
        repeats=job.timing.repeats,
    )
