"""Ticks and puts off tasks and reminders for a button, and words what was done.

A button names its subject by one of `TaskFinder.references`, by `r` and the number of a reminder's
run, or by `j` and the number of a one-shot reminder that is yet to come.
"""

from datetime import timedelta
from typing import NamedTuple

from brain.commands.base import Reply
from brain.commands.undoing import undo
from brain.home import Home
from brain.schedule import cron
from brain.schedule.job import Job, JobKind
from brain.schedule.jobs import Jobs
from brain.schedule.reminders import TOMORROW
from brain.schedule.runs import SNOOZED, TICKED
from brain.schedule.task_finder import JOB, REFERENCE, RUN, Found
from brain.store.changesets import changeset_for
from brain.store.origin import Address
from brain.store.outbox import Button
from brain.text import clipped, code, escaped
from brain.text.wikilinks import as_read
from brain.vault.journal import Journal, owner
from brain.vault.tasks import Status
from brain.vault.tasks.editor import TaskChanged, TaskEditor

SUBJECT = rf"(?:{REFERENCE}|[{RUN}{JOB}]\d{{1,9}})"
TEXT_MAX_CHARS = 200


class Outcome(NamedTuple):
    text: str  # Markdown.
    undo: Button | None = None  # None if nothing was changed.

    def reply(self, *, toast: str = "", spent: bool = False) -> Reply:
        return Reply(self.text, [[self.undo]] if self.undo else (), toast=toast, spent=spent)


class Ticking:
    """One press. All that it changes is one changeset."""

    def __init__(self, home: Home, by: Address) -> None:
        self._home, self._by, self._i18n = home, by, home.i18n
        self.changeset = changeset_for("task", home.clock)
        self._jobs = Jobs(home.store, (self.changeset, owner(by)))
        self._editor = TaskEditor(home.writer(self.changeset, owner(by)), home.clock.today())

    def tick(self, subject: str) -> Outcome:
        if subject.startswith(RUN):
            return self.finish(int(subject[1:])) or self._gone()
        if not subject.startswith(JOB):
            return self.tick_task(self._home.task_finder.find(subject))
        if not (job := self._one_shot(number := int(subject[1:]))):
            return self._gone()
        text = self._tick_for(job).text
        self._jobs.remove(number)
        return self._done(text)

    def tick_task(self, found: Found | None) -> Outcome:
        i18n = self._i18n
        if not found:
            return self._gone()
        try:
            task, following, has_unknown_rule = self._editor.tick(found.path, found.task.key)
        except TaskChanged:
            return self._gone()
        if task.status is Status.DONE:
            return Outcome(i18n.gettext("Already done: {task}", task=_shown(task.title)))
        lines = [f"✅ {_shown(task.title)}"]
        if following and (day := following.day or following.start):
            lines.append(i18n.gettext("🔁 The next one is on {day}.", day=day))
        if has_unknown_rule:
            rule = code(task.repeat or "")
            lines.append(i18n.gettext("I cannot read {rule}, so I made no next one.", rule=rule))
        return self._done("\n".join(lines))

    def untick_task(self, found: Found | None) -> Outcome:
        if not found:
            return self._gone()
        task = self._editor.untick(found.path, found.task.key)
        return self._done(self._i18n.gettext("Open again: {task}", task=_shown(task.title)))

    def put_off(self, subject: str, days: int = 1) -> Outcome:
        """Move it so many days on. A reminder that was delivered comes again tomorrow."""
        if subject.startswith(RUN):
            return self.snooze(int(subject[1:]), TOMORROW) or self._gone()
        if subject.startswith(JOB):
            return self._put_off_job(int(subject[1:]), days)
        found = self._home.task_finder.find(subject)
        if not found or found.task.status is not Status.OPEN:
            return self._gone()
        day, task = self._editor.put_off(found.path, found.task.key, days), _shown(found.task.title)
        return self._done(self._i18n.gettext("💤 Put off to {day}: {task}", day=day, task=task))

    def finish(self, number: int) -> Outcome | None:
        """Answer a reminder's run with Done, and tick its task. None if it was answered before."""
        reminders = self._home.reminders
        if not (run := reminders.delivered_to(self._by, number)) or run.result:
            return None
        # The tick comes first: if the vault refuses it, the button still works.
        text = self._tick_for(run.job).text
        reminders.take_press(self._by, number, TICKED)
        return Outcome(text, self._undo(f"reopen {number} {self.changeset}"))

    def snooze(self, number: int, length: str) -> Outcome | None:
        """Have a reminder's run come again. None if it was answered before."""
        home = self._home
        with home.store.transaction():
            if not (run := home.reminders.take_press(self._by, number, SNOOZED)):
                return None
            line = home.job_text.line(home.reminders.snooze(run, length, self._jobs), is_brief=True)
        return Outcome(f"💤 {line}", self._undo(f"reopen {number} {self.changeset}"))

    def reopen(self, number: int, changeset: str) -> Reply:
        """Take back the answer to a reminder, with the tick or the snooze that it made."""
        home, i18n = self._home, self._i18n
        if not (run := home.reminders.delivered_to(self._by, number)) or not run.result:
            return Reply(i18n.gettext("There is nothing to undo."), spent=True)
        is_standing = Journal(home.store).standing(changeset)
        if is_standing and not (result := undo(home, changeset, self._by)).whole:
            return Reply(result.text)
        home.reminders.reopen(run)
        text = i18n.gettext("Open again: {task}", task=_shown(run.job.text))
        return Reply(text, home.reminders.buttons(run), spent=True)

    def _tick_for(self, job: Job) -> Outcome:
        found = self._home.task_finder.of_reminder(job)
        return self.tick_task(found) if found or job.task else Outcome(f"✅ {_shown(job.text)}")

    def _put_off_job(self, number: int, days: int) -> Outcome:
        clock = self._home.clock
        if not (job := self._one_shot(number)):
            return self._gone()
        was = clock.local(job.timing.at).replace(tzinfo=None)
        wall = was + max(clock.today() - was.date(), timedelta()) + timedelta(days)
        later = job.once_at(cron.first_instant(wall, clock.zone))
        stored = self._jobs.edit(number, later, clock.now())
        return self._done(f"💤 {self._home.job_text.line(stored, is_brief=True)}")

    def _one_shot(self, number: int) -> Job | None:
        job = stored.job if (stored := self._jobs.find(number)) else None
        return job if job and job.kind is JobKind.SAY and not job.timing.repeats else None

    def _done(self, text: str) -> Outcome:
        has_changed = Journal(self._home.store).standing(self.changeset)
        return Outcome(text, self._undo(f"undo {self.changeset}") if has_changed else None)

    def _undo(self, command: str) -> Button:
        return Button(self._i18n.gettext("Undo"), command)

    def _gone(self) -> Outcome:
        return Outcome(self._i18n.gettext("That task has changed or gone, so I left it alone."))


def _shown(text: str) -> str:
    return escaped(clipped(as_read(text), TEXT_MAX_CHARS))
