"""Says when the brief and the review are due, so that each day and each week has its own once.

`brain-jobs` asks at each step, so nothing heavy is imported here.
"""

from datetime import date, timedelta
from typing import NamedTuple

from brain.clock import TOLERANCE_SECONDS
from brain.schedule import cron
from brain.schedule.runs import Runs
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact

DAY = 86_400
# How long the brief waits for the doctor, and the review for the model.
DOCTOR_SECONDS, MODEL_SECONDS = 300, 180


class Checkup(NamedTuple):
    at: float
    is_healthy: bool
    remarks: tuple[str, ...] = ()  # What it found that is no fault, but worth knowing.


class Asked(NamedTuple):
    """The review's question to the model."""

    review_at: float
    run: int
    at: float


class _Sent(NamedTuple):
    at: float
    period: str = ""  # The day or week that it was for.


CHECKUP = Fact[Checkup | None]("doctor:daily", None)
ASKED = Fact[Asked | None]("weekly review:asked", None)
_SENT = Fact[_Sent | None]("report:{}", None)


class _Timetable:
    """The times of one report. Of those that were missed, only the latest is due."""

    def __init__(self, store: Store, name: str, expression: str | None, seconds: int) -> None:
        self._store, self._clock, self._sent = store, store.clock, _SENT.of(name)
        self._expression, self._seconds = expression, seconds

    def next_at(self) -> float | None:
        """Return the time of the report that is to be sent next. It may have passed."""
        if self._expression is None:
            return None
        now, sent = self._clock.now(), self._sent.get(self._store)
        # Times count from the first start, and again from when the clock was set back.
        if sent is None or sent.at > now + TOLERANCE_SECONDS:
            sent = _Sent(now, sent.period if sent else "")
            self._sent.set(self._store, sent)
        at = self._after(max(sent.at, now - 2 * self._seconds))
        while at <= now and (self.period(at) == sent.period or self._is_over(at, now)):
            at = self._after(at)
        return at

    def mark_sent(self, at: float) -> None:
        """Call this in the transaction that queues the report of this time."""
        self._sent.set(self._store, _Sent(self._clock.now(), self.period(at)))

    def period(self, at: float) -> str:
        return str(self._clock.local(at).date())

    def _is_over(self, at: float, now: float) -> bool:
        return self._after(at) <= now

    def _after(self, at: float) -> float:
        assert self._expression
        return cron.next_after(self._expression, self._clock.zone, at)


class Mornings(_Timetable):
    def __init__(self, settings: Settings, store: Store) -> None:
        super().__init__(store, "morning", cron.of_setting(settings.morning_time), DAY)
        self._doctor = cron.of_setting(settings.doctor_time)

    def wanted_at(self) -> float | None:
        """Return when to write the brief. It waits a little for a doctor of the same time."""
        at = self.next_at()
        if at is None or self._doctor is None:
            return at
        begins = cron.next_after(self._doctor, self._clock.zone, at - DOCTOR_SECONDS)
        checkup = CHECKUP.get(self._store)
        if begins > at or (checkup and checkup.at >= begins):
            return at
        last_of_the_day = cron.next_after("0 0 * * *", self._clock.zone, at) - 60
        return max(at, min(begins + DOCTOR_SECONDS, last_of_the_day))

    def _is_over(self, at: float, now: float) -> bool:
        return self.period(at) != self.period(now)


class Weeks(_Timetable):
    def __init__(self, settings: Settings, store: Store) -> None:
        super().__init__(store, "weekly", cron.of_setting(settings.weekly_time, "sun"), 7 * DAY)

    def wanted_at(self) -> float | None:
        """Return when to go on with the review. It waits a little for the model's lines."""
        at, asked = self.next_at(), ASKED.get(self._store)
        if asked and asked.review_at == at and asked.at <= self._clock.now():
            run = Runs(self._store).find(asked.run)
            if run and run.state.is_open:
                return asked.at + MODEL_SECONDS
        return at

    def last_day(self, at: float) -> date:
        """Return the last of the seven days that a review covers. Before noon, it is yesterday."""
        return (self._clock.local(at) - timedelta(hours=12)).date()

    def period(self, at: float) -> str:
        """Return the ISO week that holds most of those days, such as `2027-W01`."""
        return f"{self.last_day(at) - timedelta(3):%G-W%V}"


def wanted_at(settings: Settings, store: Store) -> list[float | None]:
    return [timetable(settings, store).wanted_at() for timetable in (Mornings, Weeks)]
