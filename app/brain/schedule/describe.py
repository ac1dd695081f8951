"""Puts jobs and their times into the owner's words, so that the model never works out a date."""

import re
from datetime import date, datetime
from zoneinfo import ZoneInfo

from brain.clock import Clock
from brain.locales import Translator
from brain.owners import EVERYONE
from brain.schedule.day_names import near, weekday
from brain.schedule.job import Job, JobKind
from brain.schedule.jobs import JobState, StoredJob
from brain.schedule.runs import LATE_SECONDS, Run
from brain.schedule.timing import UNITS, Timing
from brain.text import clipped, code, escaped
from brain.text.wikilinks import as_read
from brain.vault.journal import Change
from brain.vault.tasks import Task

TITLE_MAX_CHARS = 80


def title(job: Job | None) -> str:
    if job is None:
        return code("?")
    return code(clipped(f"{job.old_id}: {job.text}" if job.old_id else job.text, TITLE_MAX_CHARS))


class JobText:
    def __init__(self, i18n: Translator, clock: Clock, cron_enabled: bool) -> None:
        self._i18n, self._clock, self._cron_enabled = i18n, clock, cron_enabled

    def when(self, instant: float, zone: ZoneInfo | None = None) -> str:
        """Return a time to be checked: "tomorrow, Friday 2027-01-08 15:00 (Europe/Berlin)"."""
        zone = zone or self._clock.zone
        local = datetime.fromtimestamp(instant, zone)
        day = self._day if zone == self._clock.zone else self._date
        return f"{day(local.date())} {local:%H:%M} ({zone})"

    def briefly(self, instant: float, zone: ZoneInfo | None = None) -> str:
        """Return a time such as "today 15:00". The owner's own zone goes without saying."""
        if zone not in (None, self._clock.zone):
            return self.when(instant, zone)
        local = self._clock.local(instant)
        return f"{self._near(local.date()) or self._date(local.date())} {local:%H:%M}"

    def ahead(self, instant: float) -> str:
        """Return when something that is near begins."""
        minutes = max(round((instant - self._clock.now()) / 60), 1)
        span, when = self._span(60 * minutes, "hm"), self.briefly(instant)
        return self._i18n.gettext("Starts {when}, in {span}.", when=when, span=span)

    def name(self, number: int, job: Job | None) -> str:
        if job and job.kind is JobKind.SAY:
            return self._i18n.gettext("Reminder {number} {title}", number=number, title=title(job))
        return self._i18n.gettext("Job {number} {title}", number=number, title=title(job))

    def line(self, stored: StoredJob, *, is_brief: bool = False) -> str:
        facts = "; ".join(self.facts(stored, is_brief=is_brief))
        return f"{self.name(stored.id, stored.job)}: {facts}"

    def facts(self, stored: StoredJob, *, is_brief: bool = False) -> list[str]:
        """Return when it is next due, and how it repeats."""
        i18n, job = self._i18n, stored.job
        if stored.state is JobState.PAUSED:
            facts = [i18n.gettext("paused")]
        elif stored.state is JobState.DISABLED or job is None:
            facts = [i18n.gettext("disabled after failures")]
        elif stored.next_run is None:
            facts = [i18n.gettext("due now")]
        else:
            facts = [(self.briefly if is_brief else self.when)(stored.next_run, job.timing.zone)]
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

    def dated(self, task: Task) -> str:
        """Return the receipt's line for a task that was given a date."""
        day, at = task.day or task.start, task.at
        facts = [self._day(day)] if day else []
        if at and at.date() == day:
            facts[0] += f" {at:%H:%M}"
        elif at:
            facts.append(f"⏰ {self._day(at.date())} {at:%H:%M}")
        if task.repeat:
            facts.append(f"🔁 {escaped(task.repeat)}")
        return f"📅 {code(clipped(as_read(task.title), TITLE_MAX_CHARS))}: {'; '.join(facts)}"

    def lateness(self, run: Run) -> str:
        """Return when a late run was due and whether others were missed, or else nothing."""
        i18n, due, remarks = self._i18n, run.meant_for, []
        has_missed = due > run.scheduled_at
        if run.late and not (has_missed and run.due_at - due <= LATE_SECONDS):
            when = self.briefly(due, run.job.timing.zone)
            remarks.append(i18n.gettext("This is late. It was due {when}.", when=when))
        if has_missed:
            remarks.append(i18n.gettext("Earlier times were missed."))
        return " ".join(remarks)

    def _repeats(self, timing: Timing) -> list[str]:
        i18n, facts = self._i18n, []
        if timing.every:
            period = self._span(timing.every, "dhms" if timing.days else "hms")
            facts.append(i18n.gettext("repeats every {period}", period=period))
        if timing.cron:
            facts.append(self._cron(timing.cron))
        if timing.until:
            end = f"{datetime.fromtimestamp(timing.until, timing.zone):%Y-%m-%d %H:%M}"
            facts.append(i18n.gettext("until {day}", day=end.removesuffix(" 23:59")))
        return facts

    def _cron(self, expression: str) -> str:
        """Word the usual expressions: one time of day, daily or on days of the week or month."""
        i18n = self._i18n
        usual = r"(\d+) (\d+) (?:\* \* (\*|1-5|[0-7](?:,[0-7])*)|(\d+) \* \*)"
        if not (found := re.fullmatch(usual, expression)):
            return i18n.gettext("repeats by {expression}", expression=code(expression))
        time, weekdays, day = f"{int(found[2]):02}:{int(found[1]):02}", found[3], found[4]
        if day:
            return i18n.gettext("repeats at {time} on day {day} of the month", time=time, day=day)
        if weekdays == "*":
            return i18n.gettext("repeats daily at {time}", time=time)
        if weekdays == "1-5":
            return i18n.gettext("repeats on weekdays at {time}", time=time)
        days = ", ".join(weekday(i18n, int(each) - 1) for each in weekdays.split(","))
        return i18n.gettext("repeats every {days} at {time}", days=days, time=time)

    def _day(self, day: date) -> str:
        return ", ".join(filter(None, [self._near(day), self._date(day)]))

    def _date(self, day: date) -> str:
        return f"{weekday(self._i18n, day.weekday())} {day}"

    def _near(self, day: date) -> str:
        return near(self._i18n, day, self._clock.today())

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
