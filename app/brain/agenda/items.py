"""The agenda as data. `gather.py` fills it, and `drawing.py` shows it."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from brain.readers.event import Person
from brain.vault.tasks import Task


class Kind(StrEnum):
    BIRTHDAY = auto()
    EVENT = auto()  # From a feed, or an appointment.
    REMINDER = auto()
    TASK = auto()


class Item(NamedTuple):
    kind: Kind
    text: str  # As it was written, and not yet escaped. For a birthday it is the name.
    day: dt.date  # On which it is listed. In `Agenda.overdue`, since when it is overdue.
    time: dt.time | None = None  # On the owner's clock.
    overdue: bool = False
    note: str | None = None  # Its path.
    is_outside: bool = False  # Its words may be somebody else's.
    subject: str = ""  # How a button names it, if it can be ticked. See `commands/ticking.py`.
    # An event. One of several days has an item for each.
    end: dt.time | None = None  # If it ends on this day.
    last_day: dt.date | None = None  # If it goes on after this day.
    place: str = ""
    attendees: tuple[Person, ...] = ()
    details: str = ""
    unknown_zone: str = ""  # It names this zone, which was not found, so its time may be wrong.
    # A task, an appointment, or the task that a reminder is about.
    task: Task | None = None
    # A reminder.
    job: int | None = None  # The number of its job.
    run: int | None = None  # The number of its run, once it is delivered.
    repeats: bool = False  # It is listed once a day, however often it comes.
    # A birthday.
    age: int | None = None


@dataclass(frozen=True)
class Agenda:
    today: dt.date
    first: dt.date
    last: dt.date
    items: list[Item]  # Of those days, in the order in which they are shown.
    overdue: list[Item]  # The latest first. It may be a part; see `Agendas.gather`.
    overdue_count: int
    # Sentences in Markdown, which may quote outside text.
    stale: list[str]  # Which calendars are out of date, since when and why.
    gaps: list[str]  # What else may be missing.

    @property
    def is_empty(self) -> bool:
        return not (self.items or self.overdue_count)

    def on(self, day: dt.date) -> list[Item]:
        return [item for item in self.items if item.day == day]


def days_from(first: dt.date, last: dt.date) -> list[dt.date]:
    return [first + dt.timedelta(offset) for offset in range((last - first).days + 1)]
