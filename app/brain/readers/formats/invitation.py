"""Converts an invitation, or any other `.ics` file, to Markdown with times in the owner's zone."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from brain.readers import ics
from brain.readers.event import Event
from brain.readers.faults import FileFault, PermanentFailure
from brain.readers.formats import FileText, Source
from brain.text import escaped, one_line

DAY = timedelta(days=1)
# Of an event that repeats, so many dates are listed, from at most so many days.
MAX_DATES, DAYS_AHEAD = 12, 400


def read(source: Source) -> FileText:
    try:
        calendar = ics.parse(source.content)
    except ics.NotACalendar:
        raise PermanentFailure(FileFault.UNREADABLE) from None
    if not calendar.series:
        raise PermanentFailure(FileFault.NO_TEXT)
    in_order = sorted(calendar.series, key=lambda series: min(series.days("DTSTART")))
    zone = ZoneInfo(source.zone)
    return FileText.unpaged(
        "\n\n".join(text for each in in_order for text in _sections(each, zone))
    )


def _sections(series: ics.Series, zone: ZoneInfo) -> Iterator[str]:
    """Yield a section for the series, and one for each occurrence that differs in its words."""
    try:
        starts = sorted(map(date.fromisoformat, series.days("DTSTART")))
        events = series.between(starts[0] - DAY, starts[-1] + DAYS_AHEAD * DAY)
    except (ics.BadSeries, ValueError, OverflowError):
        events = []
    if not events:
        yield f"## {escaped(series.title) or 'Event'}\n\nIts dates cannot be read."
    alike = defaultdict(list)
    for event in sorted(events, key=lambda event: event.in_zone(zone)):
        alike[event._replace(start=date.min, end=date.min)].append(_when(event, zone))
    for event, dates in alike.items():
        people = (one_line(f"{person.name} {person.email}") for person in event.attendees)
        more = ["and later dates"] if len(dates) > MAX_DATES else []
        facts = {
            "Status": "cancelled" if event.is_cancelled else "",
            "When": "; ".join(dates[:MAX_DATES] + more),
            "Unknown time zone, so the time may be wrong": event.unknown_zone,
            "Repeats": series.rule,
            "Where": event.place,
            "Who": ", ".join(people),
        }
        lines = "\n".join(f"- {name}: {escaped(fact)}" for name, fact in facts.items() if fact)
        yield f"## {escaped(event.title) or 'Event'}\n\n{lines}\n\n{escaped(event.details)}".strip()


def _when(event: Event, zone: ZoneInfo) -> str:
    start, end = event.in_zone(zone)
    if event.is_all_day:
        until = f" to {end - DAY:%A %Y-%m-%d}" if end - DAY > start else ""
        return f"{start:%A %Y-%m-%d}{until}, all day"
    until = f"–{end:%H:%M}" if end.date() == start.date() else f" to {end:%A %Y-%m-%d %H:%M}"
    return f"{start:%A %Y-%m-%d %H:%M}{until if end != start else ''} ({zone})"
