"""One task, whichever way its line is spelt."""

import datetime as dt
import re
from enum import StrEnum
from typing import NamedTuple

APPOINTMENT = "appointment"


class Status(StrEnum):
    OPEN = "open"
    DONE = "done"
    CANCELLED = "cancelled"


class Priority(StrEnum):
    HIGHEST = "highest"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"
    LOWEST = "lowest"


class Task(NamedTuple):
    line: int  # From 1.
    source: str  # The whole line as it is written, without its line ending.
    status: Status
    text: str  # Its words and tags, without fields, global filter or block id.
    key: str  # Finds it in its note again: see `keys.py`.
    due: dt.date | None = None
    scheduled: dt.date | None = None
    start: dt.date | None = None
    completed: dt.date | None = None
    priority: Priority | None = None
    repeat: str | None = None
    reminder: dt.date | None = None  # The day in `⏰ 2027-01-05 14:30`.
    time: dt.time | None = None
    tags: tuple[str, ...] = ()  # Without the `#`.

    @property
    def day(self) -> dt.date | None:
        """The day by which the task is to be done."""
        return self.due or self.scheduled or self.reminder

    @property
    def at(self) -> dt.datetime | None:
        """When the task reminds, by the owner's wall clock, if it has a time."""
        day = self.reminder or self.day or self.start
        return dt.datetime.combine(day, self.time) if day and self.time is not None else None

    @property
    def title(self) -> str:
        """Its words without the tag that makes it an appointment."""
        return re.sub(rf"(?i)\s*#{APPOINTMENT}(?!\S)", "", self.text).strip()

    @property
    def is_appointment(self) -> bool:
        return APPOINTMENT in map(str.lower, self.tags)
