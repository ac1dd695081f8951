"""The tools that set reminders and jobs."""

from typing import Literal

from brain.agent.tools.base import Tool, ToolContext
from brain.agent.tools.policy import Effect
from brain.errors import BrainError
from brain.schedule import describe
from brain.schedule.job import Job, JobKind, JobRequest
from brain.schedule.jobs import Jobs, JobState
from brain.schedule.runs import Runs
from brain.vault.journal import Action

MAX_LISTED, MAX_DELIVERED = 100, 3


class Schedule(JobRequest, Tool, frozen=True):
    """Set a reminder, sent as the plain text `say`, or a job: a `prompt` that you run then (see
    the cron skill). When: `at` (local 2027-01-08T15:00, or +20m), `every` (2h) or five-field
    `cron`. Add the `context` and the paths of the `notes` that the owner will need then. With `id`,
    change one.
    """

    name = "schedule"
    id: int = 0

    def effect(self, context: ToolContext) -> Effect:
        # Built here too, so that nobody is asked to approve what would then be refused.
        plain = self._job(context).kind is JobKind.SAY
        return (
            Effect.REMIND
            if plain and (not self.id or _is_own(context, self.id))
            else Effect.SCHEDULE
        )

    def run(self, context: ToolContext) -> str:
        jobs, now = _jobs(context), context.store.clock.now()
        with context.store.transaction():
            job = self._job(context)
            stored = jobs.edit(self.id, job, now) if self.id else jobs.add(job, now)
        return context.job_text.line(stored)

    def _job(self, context: ToolContext) -> Job:
        clock = context.store.clock
        old = _jobs(context).get(self.id).readable if self.id else None
        return self.job(context.vault, clock.zone, clock.now(), old, context.origin)


class ManageJobs(Tool, frozen=True):
    """List reminders and jobs, or act on the one with this `id`."""

    name = "jobs"
    action: Literal["list", "remove", "pause", "enable", "run"] = "list"
    id: int = 0

    def effect(self, context: ToolContext) -> Effect:
        if self.action == "list":
            return Effect.READ
        if not self.id:
            raise BrainError("Give the job's id.")
        job = _jobs(context).get(self.id).job
        plain = job and job.kind is JobKind.SAY
        return Effect.REMIND if plain and _is_own(context, self.id) else Effect.SCHEDULE

    def run(self, context: ToolContext) -> str:
        text, jobs, now = context.job_text, _jobs(context), context.store.clock.now()
        match self.action:
            case "list":
                return _listing(context)
            case "remove":
                return f"Removed: {text.name(self.id, jobs.remove(self.id).job)}"
            case "run":
                return f"Running: {text.name(self.id, jobs.run_now(self.id, now).job)}"
        state = JobState.PAUSED if self.action == "pause" else JobState.ACTIVE
        return text.line(jobs.switch(self.id, state, now))


def _jobs(context: ToolContext) -> Jobs:
    return Jobs(context.store, (context.writer.changeset, context.writer.author))


def _is_own(context: ToolContext, number: int) -> bool:
    """Whether this turn made the job."""
    changes = context.writer.journal.changes(context.writer.changeset)
    return any(c.action is Action.JOB and c.path == str(number) and not c.before for c in changes)


def _listing(context: ToolContext) -> str:
    text, jobs = context.job_text, _jobs(context)
    lines = [text.line(stored) for stored in jobs.soonest(MAX_LISTED)] or ["None."]
    if (more := jobs.count() - MAX_LISTED) > 0:
        lines.append(f"And {more} later ones.")
    lines += [
        f"Delivered {text.when(run.scheduled_at)}: {describe.title(run.job)}"
        for run in Runs(context.store).delivered(MAX_DELIVERED)
    ]
    return "\n".join(lines)
