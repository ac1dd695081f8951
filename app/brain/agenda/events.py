"""Lays a calendar's events over the owner's days."""

from collections.abc import Iterator
from datetime import date, time, timedelta
from zoneinfo import ZoneInfo

from brain.agenda.items import Item, Kind, days_from
from brain.readers.event import Event


def items_of(event: Event, zone: ZoneInfo, first: date, last: date) -> Iterator[Item]:
    """Yield an item for each of these days on which the event takes place."""
    start, end = event.in_zone(zone)
    # An end at midnight belongs to the day before.
    last_day = max((end - timedelta(seconds=1)).date(), start.date())
    has_times = not event.is_all_day
    for day in days_from(max(first, start.date()), min(last, last_day)):
        begins, ends = has_times and day == start.date(), has_times and day == last_day
        yield Item(
            Kind.EVENT,
            event.title,
            day,
            start.time() if begins else None,
            is_outside=True,
            end=end.time() if ends and end != start and (begins or end.time() != time()) else None,
            last_day=last_day if day < last_day else None,
            place=event.place,
            attendees=event.attendees,
            details=event.details,
            unknown_zone=event.unknown_zone,
        )
