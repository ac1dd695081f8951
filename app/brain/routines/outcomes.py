"""What the end of a run means for its job, and what the owner hears of it."""

import time

from brain.home import Home
from brain.receipts import receipt, send_with_receipt
from brain.schedule import describe, reminders
from brain.schedule.jobs import Jobs, JobState, StoredJob
from brain.schedule.runs import Run, Runs, RunState
from brain.store import outbox
from brain.text import code

SILENT = "[SILENT]"


def succeeded(home: Home, run: Run, reply: str = "") -> None:
    store, reply = home.store, reply.strip()
    with store.transaction():
        Runs(store).close(run, RunState.DONE, reply)
        if run.job_id is None:
            return
        store.run("UPDATE jobs SET failures = 0 WHERE id = ?", run.job_id)
        store.run(
            "DELETE FROM jobs WHERE id = ? AND next_run IS NULL AND state = ?",
            *(run.job_id, JobState.ACTIVE),
        )
        if reply and not _is_silent(reply):
            heading = f"⚙️ {describe.name(home, run.job_id, run.job)}"
            _tell(home, run, heading, reply, reminders.lateness(home, run))


def failed(home: Home, run: Run, reason: str) -> None:
    """A one-shot is tried again. A recurring job waits for its next time."""
    store, settings, runs = home.store, home.settings, Runs(home.store)
    with store.transaction():
        runs.close(run, RunState.FAILED, reason)
        if run.job_id is None:
            return
        failures = store.value(
            "UPDATE jobs SET failures = failures + 1 WHERE id = ? RETURNING failures", run.job_id
        )
        stored, told = Jobs(store).find(run.job_id), False
        if stored and failures >= settings.cron_max_consecutive_errors:
            disable(home, stored, reason)
            told = run.job.recipient(home) == home.admin
        elif stored and stored.state is JobState.ACTIVE and stored.next_run is None:
            runs.postpone(run, time.time() + settings.cron_retry_seconds)
            told = True
        if not told or receipt(home, run.changeset):
            name = describe.name(home, run.job_id, run.job)
            _tell(home, run, home.i18n.gettext("{job} failed. {reason}", job=name, reason=reason))


def held_up(home: Home, run: Run, reason: str, seconds: float) -> None:
    """For what is not the job's fault, such as a usage limit. A job keeps its run."""
    store, runs = home.store, Runs(home.store)
    with store.transaction():
        stored = Jobs(store).find(run.job_id) if run.job_id else None
        if stored and stored.job == run.job:
            runs.postpone(run, time.time() + seconds)
        else:
            runs.close(run, RunState.HELD, reason)


def disable(home: Home, stored: StoredJob, reason: str) -> None:
    Jobs(home.store).switch(stored.id, JobState.DISABLED, time.time())
    text = home.i18n.gettext(
        "{job} keeps failing, so I have disabled it. {reason}\nEnable it here or with {command}.",
        job=describe.name(home, stored.id, stored.job),
        reason=reason,
        command=code(f"brain jobs enable {stored.id}"),
    )
    button = outbox.Button(home.i18n.gettext("Enable"), f"jobs enable {stored.id}")
    outbox.send(home.store, home.admin, text, buttons=[[button]])


def _is_silent(reply: str) -> bool:
    """Models also put the mark in bold, or after a line of explanation."""
    lines = reply.splitlines()
    return lines[0].lstrip("*`").startswith(SILENT) or lines[-1].strip("*`. ") == SILENT


def _tell(home: Home, run: Run, *paragraphs: str) -> None:
    text = "\n\n".join(filter(None, paragraphs))
    send_with_receipt(home, run.job.recipient(home), text, run.changeset, None, None)
