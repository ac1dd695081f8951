"""The one clock. Everything that needs the date or the time asks it, so a test can set it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

# A clock that is set back by less than this is only being corrected.
TOLERANCE_SECONDS = 300


@dataclass(frozen=True)
class Clock:
    zone: ZoneInfo  # The owner's.
    now: Callable[[], float] = time.time

    def local(self, at: float | None = None) -> datetime:
        """Return this moment, or the present one, in the owner's zone."""
        return datetime.fromtimestamp(self.now() if at is None else at, self.zone)

    def today(self) -> date:
        return self.local().date()

    def stamp(self, at: float) -> str:
        return f"{self.local(at):%Y-%m-%d %H:%M}"
