"""A plain reminder: its message, and its Done and Snooze buttons."""

from datetime import datetime, timedelta

from brain.home import Home
from brain.schedule import cron, describe
from brain.schedule.jobs import Jobs, StoredJob
from brain.schedule.runs import Run, Runs, RunState
from brain.store import outbox
from brain.store.origin import Address
from brain.store.outbox import Button
from brain.text import clipped, code, escaped
from brain.vault.journal import Journal
from brain.vault.markdown import frontmatter

TOMORROW = "tomorrow"
SNOOZES = {"15m": 900, "1h": 3600}
DESCRIPTION_MAX_CHARS = 200


def send(home: Home, run: Run) -> None:
    """A reply to this message quotes it, and so takes the context into the conversation."""
    i18n, job = home.i18n, run.job
    parts = [f"⏰ {escaped(job.text)}", escaped(job.context)]
    parts += ["\n".join(_note(home, path) for path in job.notes), lateness(home, run)]
    snoozes = {
        "15m": i18n.gettext("Snooze 15 min"),
        "1h": i18n.gettext("1 hour"),
        TOMORROW: i18n.gettext("Tomorrow"),
    }
    buttons = [
        [Button(i18n.gettext("Done"), f"done {run.id}")],
        [Button(label, f"snooze {run.id} {key}") for key, label in snoozes.items()],
    ]
    outbox.send(home.store, job.recipient(home), "\n\n".join(filter(None, parts)), buttons=buttons)


def lateness(home: Home, run: Run) -> str:
    if not run.late:
        return ""
    due = describe.when(home, run.scheduled_at, run.job.timing.zone)
    return home.i18n.gettext("This is late. It was due {when}.", when=due)


def take_press(home: Home, presser: Address, number: str, button: str) -> Run | None:
    """The reminder, if this is the first press under it."""
    runs = Runs(home.store)
    with home.store.transaction():
        run = runs.find(number)
        if not run or run.result or run.stage is not RunState.DONE:
            return None
        if run.job.recipient(home) not in (presser, home.admin):
            return None
        runs.close(run, RunState.DONE, button)
        return run


def snooze(home: Home, run: Run, length: str, now: float) -> StoredJob:
    if length == TOMORROW:
        zone = run.job.timing.zone
        clock = datetime.fromtimestamp(run.scheduled_at, zone).time()
        day = datetime.fromtimestamp(now, zone).date() + timedelta(days=1)
        at = cron.first_instant(datetime.combine(day, clock), zone)
    else:
        at = now + SNOOZES[length]
    jobs = Jobs(home.store)
    # A one-shot comes back under its old number, where an undo or an edit will find it.
    taken = run.job_id is None or jobs.find(run.job_id)
    return jobs.add(run.job.once_at(at), now, None if taken else run.job_id)


def _note(home: Home, path: str) -> str:
    if not (text := home.vault.peek(path)):
        path = Journal(home.store).whereabouts(path, since=0)
        text = home.vault.peek(path)
    about = str(frontmatter.readable_properties(text).get("description") or "")
    return f"📎 {code(path)} {escaped(clipped(about, DESCRIPTION_MAX_CHARS))}".rstrip()
