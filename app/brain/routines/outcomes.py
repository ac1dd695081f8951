"""Records how a run ended, decides what that means for its job, and tells the owner."""

from brain.locales import Translator
from brain.owners import Owners
from brain.receipts import Receipts
from brain.schedule.describe import JobText, title
from brain.schedule.job import JobKind
from brain.schedule.jobs import Jobs, JobState, StoredJob
from brain.schedule.runs import Run, Runs, RunState
from brain.settings import Settings
from brain.store import Store
from brain.store.outbox import Button, Outbox
from brain.text import code

SILENT = "[SILENT]"


class Outcomes:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        i18n: Translator,
        owners: Owners,
        job_text: JobText,
        receipts: Receipts,
    ) -> None:
        self._settings, self._store, self._i18n = settings, store, i18n
        self._owners, self._job_text, self._receipts = owners, job_text, receipts
        self._jobs, self._runs = Jobs(store), Runs(store)

    def succeeded(self, run: Run, reply: str = "") -> None:
        reply = reply.strip()
        with self._store.transaction():
            self._runs.close(run, RunState.DONE, reply)
            if run.job_id is None:
                return
            self._jobs.mark_succeeded(run.job_id)
            said = "" if reply and _is_silent(reply) else reply
            # A job that changed something is never silent.
            if said or self._receipts.lines(run.changeset):
                heading = f"⚙️ {self._job_text.name(run.job_id, run.job)}"
                self._tell(run, heading, said, self._job_text.lateness(run))

    def failed(self, run: Run, reason: str) -> None:
        """Record a failure. A one-shot is tried again; a recurring job waits for its next time."""
        with self._store.transaction():
            self._runs.close(run, RunState.FAILED, reason)
            if run.job_id is None:
                if run.job.kind is JobKind.SAY:  # A task's own time. Nobody waits for its result.
                    self._tell_failure(run, title(run.job), reason)
                return
            failures = self._jobs.mark_failed(run.job_id)
            stored, told = self._jobs.find(run.job_id), False
            if stored and failures >= self._settings.cron_max_consecutive_errors:
                self.disable(stored, reason)
                told = self._owners.recipient(run.job.asked_by) == self._owners.admin
            elif stored and stored.state is JobState.ACTIVE and stored.next_run is None:
                self._postpone(run)
                told = True
            if not told or self._receipts.lines(run.changeset):
                self._tell_failure(run, self._job_text.name(run.job_id, run.job), reason)

    def refused(self, run: Run, reason: str) -> None:
        """Record a refusal by the model. It is not counted, and a one-shot is paused."""
        with self._store.transaction():
            self._runs.close(run, RunState.FAILED, reason)
            if run.job_id is None:
                return
            if (stored := self._jobs.find(run.job_id)) and stored.next_run is None:
                self._jobs.switch(stored.id, JobState.PAUSED, self._store.clock.now())
            self._tell_failure(run, self._job_text.name(run.job_id, run.job), reason)

    def held_up(self, run: Run, reason: str) -> None:
        """Record a failure that is not the job's own, such as a usage limit. It keeps its run."""
        with self._store.transaction():
            stored = self._jobs.find(run.job_id) if run.job_id else None
            if stored and stored.job == run.job:
                self._postpone(run)
            else:
                self._runs.close(run, RunState.HELD, reason)

    def disable(self, stored: StoredJob, reason: str) -> None:
        self._jobs.switch(stored.id, JobState.DISABLED, self._store.clock.now())
        text = self._i18n.gettext(
            "{job} keeps failing, so I have disabled it. {reason}\n"
            "Enable it here or with {command}.",
            job=self._job_text.name(stored.id, stored.job),
            reason=reason,
            command=code(f"brain jobs enable {stored.id}"),
        )
        button = Button(self._i18n.gettext("Enable"), f"jobs enable {stored.id}")
        Outbox(self._store).send(self._owners.admin, text, buttons=[[button]])

    def _postpone(self, run: Run) -> None:
        self._runs.postpone(run, self._store.clock.now() + self._settings.cron_retry_seconds)

    def _tell_failure(self, run: Run, name: str, reason: str) -> None:
        self._tell(run, self._i18n.gettext("{job} failed. {reason}", job=name, reason=reason))

    def _tell(self, run: Run, *paragraphs: str) -> None:
        to = self._owners.recipient(run.job.asked_by)
        self._receipts.send(to, "\n\n".join(filter(None, paragraphs)), run.changeset)


def _is_silent(reply: str) -> bool:
    """Whether a reply is the mark. Models also put it in bold, or after a line of explanation."""
    lines = reply.splitlines()
    return lines[0].lstrip("*`").startswith(SILENT) or lines[-1].strip("*`. ") == SILENT
