"""Works out when a job is due: once, at an interval, or by a cron expression."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel

from brain.errors import BrainError
from brain.schedule import cron as crontab

MIN_INTERVAL = 60
MAX_YEARS = 100
UNITS = {"w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}
_MAX_SECONDS = MAX_YEARS * 365 * 86400


class Timing(BaseModel, frozen=True):
    zone: ZoneInfo
    at: float | None = None  # The only run or, if it repeats, the time before which there is none.
    every: int | None = None
    cron: str | None = None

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
        return cls(zone=zone, at=int(now) + seconds if first is None else first, every=seconds)

    @property
    def repeats(self) -> bool:
        return bool(self.every or self.cron)

    def next_after(self, after: float) -> float | None:
        first = self.at or 0
        if self.cron:
            return crontab.next_after(self.cron, self.zone, max(after, first - 1))
        if after < first:
            return first
        # Counted from the first run, so that neither a slow run nor downtime shifts the rest.
        return first + ((after - first) // self.every + 1) * self.every if self.every else None

    def times_after(self, after: float) -> Iterator[float]:
        while (following := self.next_after(after)) is not None:
            yield (after := following)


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
