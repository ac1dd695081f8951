"""Reads iCalendar text, and expands its repeats. Only a short-lived reader process imports this.

The text is cut into series first, and each is parsed alone. So a bad one costs only itself, and a
feed of many years never has to be in memory as objects.
"""

import re
import signal
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import icalendar
import recurring_ical_events

from brain.readers.event import Event, Person
from brain.text import one_line

# Of CPU time. A rule may repeat each second, or search for ever for a day that never comes.
SERIES_SECONDS = 2
MAX_OCCURRENCES = 12_000


class NotACalendar(Exception):
    """The text is something else, or is cut short."""


class BadSeries(Exception):
    """A series has a date or a rule that cannot be used."""


@dataclass(frozen=True)
class Series:
    """An event, with the changes to single occurrences of it."""

    blocks: list[str]
    header: str  # The calendar's own properties.

    @property
    def title(self) -> str:
        return _raw("SUMMARY", self.blocks[0])

    @property
    def rule(self) -> str:
        return _raw("RRULE", "\n".join(self.blocks))

    def days(self, name: str) -> list[str]:
        """Return the day of this property in each of its parts, as written: 20270131."""
        return [_raw(name, block)[:8] for block in self.blocks]

    def between(self, first: date, last: date) -> list[Event]:
        """Return the occurrences that touch these days, the cancelled ones too."""
        is_single = not re.search(r"(?im)^(RRULE|RDATE)", "\n".join(self.blocks))
        if is_single and all(day and day < f"{first:%Y%m%d}" for day in self.days("DTEND")):
            return []  # Most of an old calendar is in the past, and need not be parsed.
        try:
            with _time_limit(SERIES_SECONDS):
                return self._expand(first, last)
        except MemoryError:
            raise
        except Exception as error:  # The libraries raise many kinds.
            raise BadSeries from error

    def _expand(self, first: date, last: date) -> list[Event]:
        calendar = icalendar.Calendar()
        if zone := _raw("X-WR-TIMEZONE", self.header):
            calendar["X-WR-TIMEZONE"] = zone
        parts = [icalendar.Event.from_ical(block) for block in self.blocks]
        calendar.subcomponents.extend(parts)
        found = recurring_ical_events.of(calendar).between(first, last)
        if len(found) > MAX_OCCURRENCES:
            raise BadSeries
        is_off = _raw("METHOD", self.header).upper() == "CANCEL" or all(
            map(_is_cancelled, [part for part in parts if "RECURRENCE-ID" not in part] or parts)
        )
        # Google names a person's main calendar by their address.
        owner = _raw("X-WR-CALNAME", self.header).lower()
        unknown_zone = next(filter(None, map(_unknown_zone, parts)), "")
        return [_event(each, owner, unknown_zone, is_off) for each in found]


@dataclass(frozen=True)
class Calendar:
    name: str
    series: list[Series]


def parse(content: bytes) -> Calendar:
    # A line may be folded in the middle of a letter, so it is unfolded before it is decoded.
    unfolded = re.sub(rb"\n[ \t]", b"", re.sub(rb"\r*\n|\r", b"\n", content))
    text = b"\n".join(map(bytes.rstrip, unfolded.split(b"\n"))).decode(
        "utf-8-sig", errors="replace"
    )
    is_whole = re.search(r"(?im)^END:VCALENDAR", text[-2000:])
    if not (re.match(r"(?i)\s*BEGIN:VCALENDAR", text) and is_whole):
        raise NotACalendar
    # Exchange puts spaces in a rule's lists.
    text = re.sub(r"(?im)^RRULE:.*", lambda rule: rule[0].replace(" ", ""), text)
    header, by_uid = "", defaultdict(list)
    # Each piece runs up to the next that begins, so one that lacks its end spoils no other.
    for piece in re.split(r"(?im)^(?=BEGIN:V(?:CALENDAR|EVENT|TIMEZONE|TODO|JOURNAL))", text):
        kind = _raw("BEGIN", piece).upper()
        body = re.split(r"(?im)^END:V(?:CALENDAR|EVENT|TIMEZONE)", piece)[0]
        block = f"{body}END:{kind}"
        if kind == "VCALENDAR":
            header += body
        elif kind == "VTIMEZONE":
            with suppress(Exception):  # Its events then say that their zone is unknown.
                icalendar.Timezone.from_ical(block)  # The library keeps it, by its name.
        elif kind == "VEVENT":
            by_uid[_raw("UID", block) or block].append(block)
    series = [Series(each, header) for blocks in by_uid.values() for each in _as_series(blocks)]
    return Calendar(_raw("X-WR-CALNAME", header) or _raw("NAME", header), series)


def _as_series(blocks: list[str]) -> list[list[str]]:
    """Tell apart events that share a UID only because their maker gives all the same one."""
    versions = {_raw("SEQUENCE", block) for block in blocks}
    if len(versions) > 1 or any(_raw("RECURRENCE-ID", block) for block in blocks):
        return [blocks]
    return [[block] for block in dict.fromkeys(blocks)]


def _raw(name: str, lines: str) -> str:
    """Return the value of a property, without parsing the lines around it."""
    found = re.search(rf'(?im)^{name}(?:;(?:[^:"\n]|"[^"\n]*")*+)?:(.*)', lines)
    return re.sub(r"\\([,;\\])", r"\1", found[1].strip()) if found else ""


def _event(part: Any, owner: str, unknown_zone: str, is_off: bool) -> Event:
    people: dict[str, Person] = {}
    is_declined = False
    for each in [*_all(part, "ORGANIZER"), *_all(part, "ATTENDEE")]:
        email = re.sub(r"(?i)^mailto:", "", str(each)).strip().lower()
        name = one_line(str(each.params.get("CN", "")))
        if email and email == owner:
            is_declined = str(each.params.get("PARTSTAT")).upper() == "DECLINED"
        elif str(each.params.get("CUTYPE")).upper() not in ("ROOM", "RESOURCE"):
            person = Person("" if name.lower() == email else name, email if "@" in email else "")
            people.setdefault(person.email or person.name, person)
    start, end = part["DTSTART"].dt, part["DTEND"].dt
    return Event(
        title=one_line(_text(part, "SUMMARY")),
        start=start,
        end=end,
        place=one_line(_text(part, "LOCATION")),
        attendees=tuple(person for key, person in people.items() if key),
        details=_text(part, "DESCRIPTION").strip(),
        unknown_zone=unknown_zone,
        is_cancelled=is_off or is_declined or _is_cancelled(part),
    )


def _is_cancelled(part: Any) -> bool:
    return _text(part, "STATUS").strip().upper() == "CANCELLED"


def _unknown_zone(part: Any) -> str:
    start = part["DTSTART"]
    is_floating = isinstance(start.dt, datetime) and start.dt.tzinfo is None
    return one_line(str(start.params.get("TZID", ""))) if is_floating else ""


def _all(part: Any, name: str) -> list[Any]:
    found = part.get(name, [])
    return found if isinstance(found, list) else [found]


def _text(part: Any, name: str) -> str:
    return str(next(iter(_all(part, name)), ""))


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
