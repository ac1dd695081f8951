"""Jobs and their times in the owner's words. The model never has to work out a date to show."""

import re
import time
from datetime import datetime
from zoneinfo import ZoneInfo

from brain.home import Home
from brain.markup import code
from brain.schedule.job import Job, Kind
from brain.schedule.jobs import State, Stored
from brain.schedule.timing import UNITS
from brain.vault.journal import Change

TITLE_ROOM = 80


def when(home: Home, instant: float, zone: ZoneInfo | None = None) -> str:
    """Such as "tomorrow, Friday 2027-01-08 15:00 (Europe/Berlin)"."""
    words, zone = home.words, zone or home.settings.tz
    local = datetime.fromtimestamp(instant, zone)
    weekdays = words.gettext("Monday Tuesday Wednesday Thursday Friday Saturday Sunday").split()
    text = f"{weekdays[local.weekday()]} {local:%Y-%m-%d %H:%M} ({zone})"
    if zone != home.settings.tz:
        return text
    near = {0: words.gettext("today"), 1: words.gettext("tomorrow")}
    day = near.get((local.date() - home.local(time.time()).date()).days)
    return f"{day}, {text}" if day else text


def title(job: Job | None) -> str:
    if job is None:
        return code("?")
    return code(clipped(f"{job.old_id}: {job.text}" if job.old_id else job.text, TITLE_ROOM))


def clipped(text: str, room: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= room else f"{text[:room]}…"


def name(home: Home, number: int, job: Job | None) -> str:
    if job and job.kind is Kind.SAY:
        return home.words.gettext("Reminder {number} {title}", number=number, title=title(job))
    return home.words.gettext("Job {number} {title}", number=number, title=title(job))


def line(home: Home, stored: Stored) -> str:
    """What it is, when it is next due, and how it repeats."""
    words, job = home.words, stored.job
    if stored.state is State.PAUSED:
        facts = [words.gettext("paused")]
    elif stored.state is State.DISABLED or job is None:
        facts = [words.gettext("disabled after failures")]
    elif stored.next_run is None:
        facts = [words.gettext("due now")]
    else:
        facts = [when(home, stored.next_run, job.timing.zone)]
    if job and job.timing.every:
        facts.append(words.gettext("repeats every {period}", period=_span(home, job.timing.every)))
    if job and job.timing.cron:
        facts.append(words.gettext("repeats by {expression}", expression=code(job.timing.cron)))
    if not home.settings.cron_enabled:
        facts.append(words.gettext("held, since CRON_ENABLED is off"))
    return f"{name(home, stored.id, job)}: {'; '.join(facts)}"


def changed(home: Home, change: Change) -> str:
    """A line of a receipt."""
    before, after = Stored.sides(change)
    if after:
        return f"⏰ {line(home, after)}"
    assert before
    return home.words.gettext("🗑 Removed: {job}", job=name(home, before.id, before.job))


def plain(text: str) -> str:
    """Markdown that shows this text as it is. Web addresses stay whole, to be tapped."""
    marks = r"https?://\S+|(?P<mark>[\\`*_~<&$|\[\]]|^[#>=+-])"
    return re.sub(marks, lambda m: f"\\{m[0]}" if m["mark"] else m[0], text, flags=re.MULTILINE)


def _span(home: Home, seconds: int) -> str:
    words = home.words
    unit = next(unit for unit in "dhms" if seconds % UNITS[unit] == 0)
    count = seconds // UNITS[unit]
    return {
        "d": words.ngettext("{count} day", "{count} days", count),
        "h": words.ngettext("{count} hour", "{count} hours", count),
        "m": words.ngettext("{count} minute", "{count} minutes", count),
        "s": words.ngettext("{count} second", "{count} seconds", count),
    }[unit]
