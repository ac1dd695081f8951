"""Lists the reminders that are yet to come in a span of days, and those that were ignored."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from brain.agenda.items import Item, Kind
from brain.schedule.job import JobKind
from brain.schedule.jobs import Jobs
from brain.store import Store


def upcoming(store: Store, first: date, last: date) -> Iterator[Item]:
    clock = store.clock

    def start_of(day: date) -> float:
        return datetime.combine(day, time(), clock.zone).timestamp()

    end = start_of(last + timedelta(1))
    for stored in Jobs(store).due(end - 1, -1):
        job, at = stored.job, stored.next_run
        if not job or job.kind is not JobKind.SAY:
            continue
        # One whose time has passed, as when nothing is running, is yet to be delivered.
        if at is not None and at < start_of(first) and first > clock.today():
            at = job.timing.next_after(start_of(first) - 1)
        while at is not None and at < end:
            local = clock.local(at)
            yield Item(
                Kind.REMINDER,
                job.text,
                local.date(),
                local.time().replace(second=0, microsecond=0),
                overdue=local.date() < clock.today(),
                note=next(iter(job.notes), None),
                repeats=job.timing.repeats,
            )
            following = max(local.date() + timedelta(1), clock.today())
            at = job.timing.next_after(start_of(following) - 1)
