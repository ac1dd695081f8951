"""Sends a plain reminder, and takes a press on its Done and Snooze buttons."""

from datetime import datetime, timedelta

from brain.locales import Translator
from brain.memory.index.database import Index
from brain.owners import HOUSEHOLD, Owners
from brain.schedule import cron
from brain.schedule.describe import JobText
from brain.schedule.job import Job, JobKind
from brain.schedule.jobs import Jobs, StoredJob
from brain.schedule.runs import Run, Runs, RunState
from brain.schedule.task_finder import TaskFinder
from brain.schedule.task_times import TaskTimes
from brain.store.origin import SERVED, Address
from brain.store.outbox import Button, Outbox
from brain.text import clipped, code, escaped
from brain.text.wikilinks import as_read, as_words, with_link_words
from brain.vault.journal import Journal
from brain.vault.markdown import frontmatter
from brain.vault.reading.buttons import mentioned_buttons

TOMORROW = "tomorrow"
SNOOZES = {"15m": 900, "1h": 3600}
DESCRIPTION_MAX_CHARS = 200


class Reminders:
    def __init__(
        self,
        index: Index,
        i18n: Translator,
        owners: Owners,
        job_text: JobText,
        warning_seconds: int,
    ) -> None:
        self._store, self._vault, self._i18n = index.store, index.vault, i18n
        self._owners, self._job_text = owners, job_text
        self._finder, self.task_times = TaskFinder(index), TaskTimes(index, warning_seconds)

    def send(self, run: Run) -> None:
        """Send a reminder with its context and notes, which a reply then quotes to the agent."""
        if not self._finder.is_settled(run.job):
            for chat in self._recipients(run.job):
                with self._owners.serving(chat):
                    self._send_to(chat, run)

    def _recipients(self, job: Job) -> list[Address]:
        with self._owners.serving(job.asked_by):
            meant = household.meant_by(job.names) if (household := HOUSEHOLD.get()) else []
        chats = [person.main_chat for person in meant] or [self._owners.recipient(job.asked_by)]
        # A chat that cannot ring is nobody's main one. It shows what was set in it all the same.
        asked = job.asked_by
        if asked and asked.capabilities.is_on_demand and self._owners.is_let_in(asked):
            main = self._owners.recipient(asked)
            chats += [asked] if main in chats and main.capabilities.has_accounts else []
        return chats

    def _send_to(self, to: Address, run: Run) -> None:
        i18n, job = self._i18n, run.job
        paths = list(map(self._whereabouts, job.notes))
        # A task is a line of a note. Other texts are no Markdown, and show as they are.
        text = as_words(job.text) if job.task else escaped(with_link_words(job.text))
        buttons = mentioned_buttons(i18n, f"{job.text}\n{job.context}", paths)
        if job.task and job.task.starts_at:
            parts = [f"🗓 {text}\n{self._job_text.ahead(job.task.starts_at)}"]
        else:
            parts = [f"⏰ {text}", escaped(with_link_words(job.context))]
            parts += ["\n".join(map(self._note, paths)), self._job_text.lateness(run)]
            buttons = self.buttons(run) + buttons
        if job.person and not SERVED.get().has(job.asked_by):
            name = escaped(self._owners.whose(job.asked_by).name)
            parts.append(i18n.gettext("From {name}", name=name))
        Outbox(self._store).send(to, "\n\n".join(filter(None, parts)), buttons=buttons)

    def buttons(self, run: Run) -> list[list[Button]]:
        i18n = self._i18n
        snoozes = {
            "15m": i18n.gettext("Snooze 15 min"),
            "1h": i18n.gettext("1 hour"),
            TOMORROW: i18n.gettext("Tomorrow"),
        }
        return [
            [Button(i18n.gettext("Done"), f"done {run.id}")],
            [Button(label, f"snooze {run.id} {key}") for key, label in snoozes.items()],
        ]

    def delivered_to(self, presser: Address, number: int) -> Run | None:
        """Return the run of a reminder, if it was delivered and this owner may answer it."""
        run, owners = Runs(self._store).find(number), self._owners
        if not run or run.job.kind is not JobKind.SAY or run.state is not RunState.DONE:
            return None
        told = list(map(owners.whose, self._recipients(run.job)))
        return run if any(each.is_admin or each == owners.whose(presser) for each in told) else None

    def take_press(self, presser: Address, number: int, button: str) -> Run | None:
        """Record a press under a reminder; return the reminder if it was the first."""
        with self._store.transaction():
            if not (run := self.delivered_to(presser, number)) or run.result:
                return None
            Runs(self._store).close(run, RunState.DONE, button)
            return run

    def reopen(self, run: Run) -> None:
        """Forget the press under a reminder."""
        Runs(self._store).close(run, RunState.DONE)

    def snooze(self, run: Run, length: str, jobs: Jobs) -> StoredJob:
        now = self._store.clock.now()
        if length == TOMORROW:
            zone = run.job.timing.zone
            time_of_day = datetime.fromtimestamp(run.meant_for, zone).time()
            day = datetime.fromtimestamp(now, zone).date() + timedelta(days=1)
            at = cron.first_instant(datetime.combine(day, time_of_day), zone)
        else:
            at = now + SNOOZES[length]
        # A one-shot comes back under its old number, where an undo or an edit will find it.
        taken = run.job_id is None or jobs.find(run.job_id)
        return jobs.add(run.job.once_at(at), now, None if taken else run.job_id)

    def _whereabouts(self, path: str) -> str:
        return path if self._vault.peek(path) else Journal(self._store).whereabouts(path, since=0)

    def _note(self, path: str) -> str:
        text = self._vault.peek(path)
        about = str(frontmatter.readable_properties(text).get("description") or "")
        about = clipped(as_read(about), DESCRIPTION_MAX_CHARS)
        return f"📎 {code(path)} {escaped(about)}".rstrip()
