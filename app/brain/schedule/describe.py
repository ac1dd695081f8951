"""Jobs and their times in the owner's words. The model never has to work out a date to show."""

import time
from datetime import datetime
from zoneinfo import ZoneInfo

from brain.home import Home
from brain.schedule.job import Job, JobKind
from brain.schedule.jobs import JobState, StoredJob
from brain.schedule.timing import UNITS
from brain.text import clipped, code
from brain.vault.journal import Change

TITLE_MAX_CHARS = 80


def when(home: Home, instant: float, zone: ZoneInfo | None = None) -> str:
    """Such as "tomorrow, Friday 2027-01-08 15:00 (Europe/Berlin)"."""
    i18n, zone = home.i18n, zone or home.settings.tz
    local = datetime.fromtimestamp(instant, zone)
    weekdays = i18n.gettext("Monday Tuesday Wednesday Thursday Friday Saturday Sunday").split()
    text = f"{weekdays[local.weekday()]} {local:%Y-%m-%d %H:%M} ({zone})"
    if zone != home.settings.tz:
        return text
    near = {0: i18n.gettext("today"), 1: i18n.gettext("tomorrow")}
    day = near.get((local.date() - home.local(time.time()).date()).days)
    return f"{day}, {text}" if day else text


def title(job: Job | None) -> str:
    if job is None:
        return code("?")
    return code(clipped(f"{job.old_id}: {job.text}" if job.old_id else job.text, TITLE_MAX_CHARS))


def name(home: Home, number: int, job: Job | None) -> str:
    if job and job.kind is JobKind.SAY:
        return home.i18n.gettext("Reminder {number} {title}", number=number, title=title(job))
    return home.i18n.gettext("Job {number} {title}", number=number, title=title(job))


def line(home: Home, stored: StoredJob) -> str:
    """What it is, when it is next due, and how it repeats."""
    i18n, job = home.i18n, stored.job
    if stored.state is JobState.PAUSED:
        facts = [i18n.gettext("paused")]
    elif stored.state is JobState.DISABLED or job is None:
        facts = [i18n.gettext("disabled after failures")]
    elif stored.next_run is None:
        facts = [i18n.gettext("due now")]
    else:
        facts = [when(home, stored.next_run, job.timing.zone)]
    if job and job.timing.every:
        facts.append(i18n.gettext("repeats every {period}", period=_span(home, job.timing.every)))
    if job and job.timing.cron:
        facts.append(i18n.gettext("repeats by {expression}", expression=code(job.timing.cron)))
    if not home.settings.cron_enabled:
        facts.append(i18n.gettext("held, since CRON_ENABLED is off"))
    return f"{name(home, stored.id, job)}: {'; '.join(facts)}"


def changed(home: Home, change: Change) -> str:
    """A line of a receipt."""
    before, after = StoredJob.sides(change)
    if after:
        return f"⏰ {line(home, after)}"
    assert before
    return home.i18n.gettext("🗑 Removed: {job}", job=name(home, before.id, before.job))


def _span(home: Home, seconds: int) -> str:
    i18n = home.i18n
    unit = next(unit for unit in "dhms" if seconds % UNITS[unit] == 0)
    count = seconds // UNITS[unit]
    return {
        "d": i18n.ngettext("{count} day", "{count} days", count),
        "h": i18n.ngettext("{count} hour", "{count} hours", count),
        "m": i18n.ngettext("{count} minute", "{count} minutes", count),
        "s": i18n.ngettext("{count} second", "{count} seconds", count),
    }[unit]
