"""Works out when a job is due: once, at an interval, or by a cron expression."""

import itertools
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel

from brain.errors import BrainError
from brain.schedule import cron as crontab

MIN_INTERVAL = 60
MAX_YEARS, MAX_COUNT = 100, 1000
NEVER = "never"
UNITS = {"w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}
_MAX_SECONDS = MAX_YEARS * 365 * 86400


class Timing(BaseModel, frozen=True, defer_build=True):
    zone: ZoneInfo
    at: float | None = None  # The only run or, if it repeats, the time before which there is none.
    every: int | None = None
    cron: str | None = None
    is_elapsed: bool = False  # Whole days that were given as hours, such as `24h`.
    until: float | None = None  # There is no run after this.
    is_counted: bool = False  # `until` is its last run, worked out from a count.

    @classmethod
    def parse(
        cls,
        now: float,
        zone: ZoneInfo,
        *,
        at: str = "",
        every: str = "",
        cron: str = "",
        start: str = "",
    ) -> Self:
        if sum(map(bool, (at, every, cron))) != 1:
            raise BrainError("Say when, with exactly one of at, every and cron.")
        if at and start:
            raise BrainError("Only a job that repeats has a start.")
        first = moment(at or start, zone, now) if at or start else None
        if at and first is not None and first <= now:
            clock = datetime.fromtimestamp(now, zone)
            raise BrainError(f"{at} is in the past. It is now {clock:%Y-%m-%d %H:%M} in {zone}.")
        if not every:
            return cls(zone=zone, at=first, cron=crontab.checked(cron) if cron else None)
        if (seconds := duration(every)) < MIN_INTERVAL:
            raise BrainError(f"The interval is too short. The least is {MIN_INTERVAL} s.")
        is_elapsed = seconds % UNITS["d"] == 0 and not re.search("[dw]", every.lower())
        timing = cls(zone=zone, at=int(now), every=seconds, is_elapsed=is_elapsed)
        return timing.model_copy(update={"at": timing.next_after(now) if first is None else first})

    def ending(self, now: float, until: str) -> Self:
        """Return it with an end: a day, which is included, a time, `5 times`, or `never`."""
        until = until.strip()
        endless = self.model_copy(update={"until": None, "is_counted": False})
        if until.lower() == NEVER:
            return endless
        if not self.repeats:
            raise BrainError("Only a job that repeats has an end.")
        if count := re.fullmatch(r"([0-9]{1,7}) ?(x|times?)?", until.lower()):
            if not 0 < int(count[1]) <= MAX_COUNT:
                raise BrainError(f"A job can end after 1 to {MAX_COUNT:,} times. Or give a day.")
            for last in itertools.islice(endless.times_after(now), int(count[1])):
                if last - now > _MAX_SECONDS:
                    raise BrainError(f"It would end more than {MAX_YEARS} years from now.")
            return self.model_copy(update={"until": last, "is_counted": True})
        is_day = re.fullmatch(r"\d{4}-\d\d-\d\d", until)
        end = moment(f"{until}T23:59:59" if is_day else until, self.zone, now)
        return endless.model_copy(update={"until": end})._with_a_run(now)

    def ending_as(self, old: "Timing", now: float) -> Self:
        """Return it with the end of the timing that it replaces: that day, or as many runs."""
        if old.until is None or not self.repeats:
            return self
        if old.is_counted:
            return self.ending(now, str(len(list(old.times_after(now))) or 1))
        return self.model_copy(update={"until": old.until})._with_a_run(now)

    @property
    def repeats(self) -> bool:
        return bool(self.every or self.cron)

    @property
    def days(self) -> int:
        """Its interval in days, if it keeps its time of day when the clocks change. Else 0."""
        days, rest = divmod(self.every or 0, UNITS["d"])
        return 0 if rest or self.is_elapsed else days

    def next_after(self, after: float) -> float | None:
        following = self._next_after(after)
        return following if following is None or following <= (self.until or following) else None

    def next_after_run(self, due: float, now: float) -> float | None:
        """Return the time that follows a run. One that is off its hour still counts for its day."""
        return self.next_after(max(now, due + crontab.MAX_CLOCK_CHANGE) if self.days else now)

    def times_after(self, after: float) -> Iterator[float]:
        while (following := self.next_after(after)) is not None:
            yield (after := following)

    def last_between(self, first: float, end: float) -> float:
        """Return the last of its times from `first`, which is one of them, to `end`."""
        last = first
        # By halves, since a long outage may hold many thousands.
        while (following := self.next_after(last)) is not None and following <= end:
            later = self.next_after(middle := (following + end) / 2)
            last, end = (following, middle) if later is None or later > end else (later, end)
        return last

    def _next_after(self, after: float) -> float | None:
        first = self.at or 0
        if self.cron:
            return crontab.next_after(self.cron, self.zone, max(after, first - 1))
        if after < first or not self.every:
            return first if after < first else None
        # Counted from the first run, so that neither a slow run nor downtime shifts the rest.
        steps = int((after - first) // self.every)
        if not self.days:
            return first + (steps + 1) * self.every
        wall = datetime.fromtimestamp(first, self.zone).replace(tzinfo=None)
        walls = (wall + timedelta(self.days * step) for step in itertools.count(max(steps, 1)))
        return next(at for each in walls if (at := crontab.first_instant(each, self.zone)) > after)

    def _with_a_run(self, now: float) -> Self:
        if self.next_after(now) is None:
            raise BrainError("It would end before its next run. Give a later end, or never.")
        return self


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BrainError(f"{name} is not a known time zone. Try one like Europe/Berlin.") from None


def duration(text: str) -> int:
    """Parse a length of time, such as `90`, `15m` or `1h30m`, into seconds."""
    text = text.strip().lower()
    if not re.fullmatch(r"[0-9]{1,12}|([0-9]{1,12} ?[wdhms] ?)+", text):
        raise BrainError(f"{text} is not a length of time. Write seconds, or 15m, 2h or 1d.")
    seconds = sum(int(n) * UNITS[unit or "s"] for n, unit in re.findall(r"(\d+) ?(\w?)", text))
    if seconds > _MAX_SECONDS:
        raise BrainError(f"{text} is more than {MAX_YEARS} years.")
    return seconds


def moment(text: str, zone: ZoneInfo, now: float, *, whole_day: bool = False) -> float:
    """Parse ISO 8601, or a delay such as `+20m`, into a timestamp.

    A time with no offset is in `zone`. A bare date is refused, unless `whole_day` is set.
    """
    text = text.strip()
    if text.startswith("+"):
        return now + duration(text[1:])
    try:
        given = datetime.fromisoformat(text)
        instant = given.timestamp() if given.tzinfo else crontab.first_instant(given, zone)
    except (ValueError, OverflowError) as error:
        reason = "Write it like 2027-01-08T15:00." if "isoformat" in str(error) else f"({error})"
        raise BrainError(f"{text} is not a possible date and time. {reason}") from None
    if len(text) <= len("2027-01-08") and not whole_day:
        raise BrainError(f"{text} has no time of day. Write it like 2027-01-08T15:00.")
    if abs(instant - now) > _MAX_SECONDS:
        raise BrainError(f"{text} is more than {MAX_YEARS} years away.")
    return instant
