"""Reads a rule such as `every 2 weeks on Monday`, and finds its next day as the plugin does."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any

from dateutil import parser, rrule
from dateutil.relativedelta import relativedelta

from brain.vault.errors import VaultError

_UNITS = {"day": rrule.DAILY, "week": rrule.WEEKLY, "month": rrule.MONTHLY, "year": rrule.YEARLY}
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_FILLERS = ("on", "the", "and", "of", "in", "day")
_NAMES = parser.parserinfo()
_RULE = re.compile(
    r"every(?: (?:(?P<interval>[1-9]\d{0,3} )|(?P<other>other ))?"
    r"(?P<unit>day|week|month|year)s?\b)?"
    r"(?P<days>.*?)(?: until (?P<until>.+?)| for (?P<count>\d{1,5}) times?)?(?P<done> when done)?"
)
_COUNT = re.compile(r"(?<=for )\d+(?= times?)", re.IGNORECASE)


class UnknownRule(VaultError):
    def __init__(self, rule: str) -> None:
        super().__init__(
            f"{rule!r} is not a known way to repeat. Write it like: every day, every 2 weeks on"
            " Monday, every month on the last Friday, every week when done."
        )


@dataclass
class Recurrence:
    text: str
    unit: str
    interval: int
    when_done: bool  # It steps from the day of the tick, not from the task's own date.
    until: date | None
    count: int | None  # How many are left, with this one.
    days: dict[str, list[Any]] = field(default_factory=dict)  # As `rrule` takes them.

    @property
    def next_text(self) -> str:
        """The rule that the next task has."""
        return _COUNT.sub(str(self.count - 1), self.text) if self.count else self.text

    def after(self, day: date) -> date | None:
        """Return the day that follows this one, or None if the rule has ended."""
        if self.count is not None and self.count <= 1:
            return None
        start = datetime.combine(day, time())
        try:
            if self.days:
                arguments: Any = {"freq": _UNITS[self.unit], **self.days}
                rule = rrule.rrule(dtstart=start, interval=self.interval, wkst=0, **arguments)
                found = rule.after(start)
            else:
                # Unlike `rrule`, this takes the 31st to the end of a shorter month.
                step: Any = {f"{self.unit}s": self.interval}
                found = start + relativedelta(**step)
        except (ValueError, OverflowError):  # Past the year 9999.
            return None
        return found.date() if found and found.date() <= (self.until or date.max) else None


def recurrence(text: str) -> Recurrence:
    """Parse a rule. Raises `UnknownRule`."""
    if not (found := _RULE.fullmatch(" ".join(text.lower().split()))):
        raise UnknownRule(text)
    try:
        days = _days(found["days"])
        until = parser.parse(found["until"]).date() if found["until"] else None
    except (ValueError, OverflowError):
        raise UnknownRule(text) from None
    if not (found["unit"] or days):
        raise UnknownRule(text)
    is_monthly = "bymonthday" in days or any(day.n for day in days.get("byweekday", []))
    unit = found["unit"] or ("year" if "bymonth" in days else "month" if is_monthly else "week")
    interval = 2 if found["other"] else int(found["interval"] or 1)
    count = int(found["count"]) if found["count"] else None
    return Recurrence(text, unit, interval, bool(found["done"]), until, count, days)


def _days(words: str) -> dict[str, list[Any]]:
    """Read words such as `on the 2nd last Friday` or `April and May on the 1st and 24th`."""
    weekdays: list[rrule.weekday] = []
    months = []
    places: list[int] = []  # Days of the month, unless a weekday follows them.
    previous = ""
    for word in words.replace(",", " ").replace("!", " ").split():
        number = re.fullmatch(r"([1-9]|[12]\d|3[01])(st|nd|rd|th)?", word)
        if number or word in _PLACES:
            places.append(int(number[1]) if number else _PLACES[word])
        elif word == "last":
            places.append(-places.pop() if places and previous not in _FILLERS else -1)
        elif word in ("weekday", "weekdays"):
            weekdays += rrule.weekdays[:5]
            if places:
                raise ValueError(word)
        elif (weekday := _NAMES.weekday(word.removesuffix("s"))) is not None:
            if any(abs(place) > 5 for place in places):
                raise ValueError(word)
            weekdays += [rrule.weekday(weekday, place or None) for place in places or [0]]
            places = []
        elif month := _NAMES.month(word):
            months.append(month)
        elif word not in _FILLERS:
            raise ValueError(word)
        previous = word
    found: dict[str, list[Any]] = {"byweekday": weekdays, "bymonth": months, "bymonthday": places}
    return {name: values for name, values in found.items() if values}
