"""One occurrence of a calendar's event, as a feed or an invitation gives it."""

from datetime import date, datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo


class Person(NamedTuple):
    name: str  # Either may be empty.
    email: str

    def __str__(self) -> str:
        return self.name or self.email


class Event(NamedTuple):
    title: str
    # Dates for an all-day event, whose end is the day after its last. Otherwise times: one with no
    # zone is the same on the clock wherever the owner is.
    start: date
    end: date
    place: str = ""
    attendees: tuple[Person, ...] = ()  # The organizer comes first.
    details: str = ""
    unknown_zone: str = ""  # The zone that it names, if that could not be found.
    is_cancelled: bool = False

    @property
    def is_all_day(self) -> bool:
        return not isinstance(self.start, datetime)

    def in_zone(self, zone: ZoneInfo) -> tuple[datetime, datetime]:
        """Return its start and end on the clock of this zone."""
        return _local(self.start, zone), _local(self.end, zone)


def _local(at: date, zone: ZoneInfo) -> datetime:
    if not isinstance(at, datetime):
        return datetime.combine(at, time(), zone)
    return at.astimezone(zone) if at.tzinfo else at.replace(tzinfo=zone)
