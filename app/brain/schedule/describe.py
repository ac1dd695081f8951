"""Puts jobs and their times into the owner's words, so that the model never works out a date."""

from datetime import datetime
from zoneinfo import ZoneInfo

from brain.clock import Clock
from brain.locales import Translator
from brain.owners import EVERYONE
from brain.schedule.job import Job, JobKind
from brain.schedule.jobs import JobState, StoredJob
from brain.schedule.runs import Run
from brain.schedule.timing import UNITS, Timing
from brain.text import clipped, code, escaped
from brain.vault.journal import Change

TITLE_MAX_CHARS = 80


def title(job: Job | None) -> str:
    if job is None:
        return code("?")
    return code(clipped(f"{job.old_id}: {job.text}" if job.old_id else job.text, TITLE_MAX_CHARS))


class JobText:
    def __init__(self, i18n: Translator, clock: Clock, cron_enabled: bool) -> None:
        self._i18n, self._clock, self._cron_enabled = i18n, clock, cron_enabled

    def when(self, instant: float, zone: ZoneInfo | None = None) -> str:
        """Return a time such as "tomorrow, Friday 2027-01-08 15:00 (Europe/Berlin)"."""
        i18n, zone = self._i18n, zone or self._clock.zone
        local = datetime.fromtimestamp(instant, zone)
        weekdays = i18n.gettext("Monday Tuesday Wednesday Thursday Friday Saturday Sunday").split()
        text = f"{weekdays[local.weekday()]} {local:%Y-%m-%d %H:%M} ({zone})"
        if zone != self._clock.zone:
            return text
        near = {0: i18n.gettext("today"), 1: i18n.gettext("tomorrow")}
        day = near.get((local.date() - self._clock.today()).days)
        return f"{day}, {text}" if day else text

    def name(self, number: int, job: Job | None) -> str:
        if job and job.kind is JobKind.SAY:
            return self._i18n.gettext("Reminder {number} {title}", number=number, title=title(job))
        return self._i18n.gettext("Job {number} {title}", number=number, title=title(job))

    def line(self, stored: StoredJob) -> str:
        return f"{self.name(stored.id, stored.job)}: {'; '.join(self.facts(stored))}"

    def facts(self, stored: StoredJob) -> list[str]:
        """Return when it is next due, and how it repeats."""
        i18n, job = self._i18n, stored.job
        if stored.state is JobState.PAUSED:
            facts = [i18n.gettext("paused")]
        elif stored.state is JobState.DISABLED or job is None:
            facts = [i18n.gettext("disabled after failures")]
        elif stored.next_run is None:
            facts = [i18n.gettext("due now")]
        else:
            facts = [self.when(stored.next_run, job.timing.zone)]
        facts += self._repeats(job.timing) if job else []
        if job and job.person == EVERYONE:
            facts.append(i18n.gettext("for everybody"))
        elif job and job.person:
            facts.append(i18n.gettext("for {name}", name=escaped(job.person)))
        if not self._cron_enabled:
            facts.append(i18n.gettext("held, since CRON_ENABLED is off"))
        return facts

    def timing(self, timing: Timing) -> str:
        """Return when a job that is yet to be stored would first run, and how it repeats."""
        first = timing.next_after(self._clock.now())
        return "; ".join(
            [*([self.when(first, timing.zone)] if first else []), *self._repeats(timing)]
        )

    def changed(self, change: Change) -> str:
        """Return the receipt's line for a change to a job."""
        before, after = StoredJob.sides(change)
        if after:
            return f"⏰ {self.line(after)}"
        assert before
        return self._i18n.gettext("🗑 Removed: {job}", job=self.name(before.id, before.job))

    def lateness(self, run: Run) -> str:
        """Return when a late run was due, or nothing if it is on time."""
        if not run.late:
            return ""
        due = self.when(run.scheduled_at, run.job.timing.zone)
        return self._i18n.gettext("This is late. It was due {when}.", when=due)

    def _repeats(self, timing: Timing) -> list[str]:
        i18n, facts = self._i18n, []
        if timing.every:
            period = self._span(timing.every, "dhms" if timing.days else "hms")
            facts.append(i18n.gettext("repeats every {period}", period=period))
        if timing.cron:
            facts.append(i18n.gettext("repeats by {expression}", expression=code(timing.cron)))
        if timing.until:
            end = f"{datetime.fromtimestamp(timing.until, timing.zone):%Y-%m-%d %H:%M}"
            facts.append(i18n.gettext("until {day}", day=end.removesuffix(" 23:59")))
        return facts

    def _span(self, seconds: int, units: str) -> str:
        i18n = self._i18n
        unit = next(unit for unit in units if seconds % UNITS[unit] == 0)
        count = seconds // UNITS[unit]
        return {
            "d": i18n.ngettext("{count} day", "{count} days", count),
            "h": i18n.ngettext("{count} hour", "{count} hours", count),
            "m": i18n.ngettext("{count} minute", "{count} minutes", count),
            "s": i18n.ngettext("{count} second", "{count} seconds", count),
        }[unit]
