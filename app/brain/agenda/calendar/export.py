"""Writes one event as iCalendar text, in a short-lived process, since the library is large."""

from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import icalendar

from brain.readers import serve
from brain.vault.tasks.recurrence import UnknownRule, recurrence

LENGTH = timedelta(hours=1)  # A task has no end.
_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}


def read(uid: str, title: str, start: str, zone: str, repeat: str, now: str) -> str:
    at = datetime.fromisoformat(start).replace(tzinfo=ZoneInfo(zone))
    event, calendar = icalendar.Event(), icalendar.Calendar()
    # Only a repeat needs the zone, to keep its time of day across a clock change.
    if rule := _rule(repeat, ZoneInfo(zone)):
        event.add("rrule", rule)
    else:
        at = at.astimezone(UTC)
    event.add("uid", f"{uid}@second-brain")
    event.add("dtstamp", datetime.fromisoformat(now).astimezone(UTC))
    event.add("summary", title)
    event.add("dtstart", at)
    event.add("dtend", at + LENGTH)
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Second Brain//EN")
    calendar.add_component(event)
    if rule:
        calendar.add_missing_timezones(first_date=(at - timedelta(366)).date())
    return str(calendar.to_ical(), "utf-8")


def _rule(repeat: str, zone: ZoneInfo) -> dict[str, object]:
    """Return a task's rule as an event's. One that counts from the tick has no dates to give."""
    with suppress(UnknownRule):
        if not (found := recurrence(repeat)).when_done:
            weekdays = found.days.get("byweekday", [])
            parts = {
                "freq": _FREQUENCIES[found.unit],
                "interval": found.interval,
                "count": found.count,
                "until": found.until
                and datetime.combine(found.until, time(23, 59), zone).astimezone(UTC),
                "byday": [f"{day.n or ''}{str(day)[:2]}" for day in weekdays],
                "bymonth": found.days.get("bymonth"),
                "bymonthday": found.days.get("bymonthday"),
            }
            return {name: part for name, part in parts.items() if part}
    return {}


if __name__ == "__main__":
    serve(read, seconds=30, megabytes=400)
