"""The tools that set reminders and jobs."""

from typing import Literal

from brain.agent.tools import web_rules
from brain.agent.tools.base import Confirmation, Tool, ToolContext, preview
from brain.agent.tools.policy import Effect
from brain.errors import BrainError
from brain.owners import household_for
from brain.schedule import describe
from brain.schedule.job import TEXT_MAX_CHARS, Job, JobKind, JobRequest
from brain.schedule.jobs import Jobs, JobState
from brain.schedule.runs import Runs
from brain.schedule.task_finder import TaskFinder
from brain.vault.journal import Action

MAX_LISTED, MAX_DELIVERED = 100, 3


class Schedule(JobRequest, Tool, frozen=True):
    """Set a reminder, sent as the plain text `say`, or a job: a `prompt` that you run then.
    When: `at` (local 2027-01-08T15:00, or +20m), `every` (2h) or five-field
    `cron`. Add the `context` and the paths of the `notes` that the owner will need then. With `id`,
    change one.
    """

    name = "schedule"
    returns_outside_text = False
    id: int = 0
    person: str = ""

    def effect(self, context: ToolContext) -> Effect:
        # Built here too, so that nobody is asked to approve what would then be refused.
        old, job = self._old_and_new(context)
        if job.kind is JobKind.PROMPT and web_rules.reaches_further(
            job.instructions, job.owner_text
        ):
            return Effect.SCHEDULE_WEB
        return _effect_on(context, self.id, old, job)

    def question(self, context: ToolContext) -> str:
        i18n, (old, job) = context.i18n, self._old_and_new(context)
        if old:
            title = i18n.gettext("Change {job} to:", job=context.job_text.name(self.id, old))
        else:
            title = i18n.gettext("Set up a job that runs by itself:")
        when = context.job_text.timing(job.timing)
        return f"{title}\n{preview(job.instructions.strip())}\n⏰ {when}"

    def run(self, context: ToolContext) -> str:
        jobs, now = _jobs(context), context.store.clock.now()
        # Not in the transaction: the index's keeper may be waiting to write to the store.
        task = TaskFinder(context.index).linked(self._old_and_new(context)[1]).task
        with context.store.transaction():
            job = self._old_and_new(context)[1].model_copy(update={"task": task})
            if context.caller and context.caller.is_approved:
                job = job.model_copy(update={"owner_words": None})
            _show(context, self.id)
            stored = jobs.edit(self.id, job, now) if self.id else jobs.add(job, now)
        return Confirmation(context.job_text.line(stored))

    def _old_and_new(self, context: ToolContext) -> tuple[Job | None, Job]:
        """Return the job as it is, and as it would be if no owner approves its wording."""
        clock = context.store.clock
        old = _jobs(context).get(self.id).readable if self.id else None
        job = self._addressed(self.job(context.vault, clock.zone, clock.now(), old, context.origin))
        if old and (old.kind, old.instructions) == (job.kind, job.instructions):
            return old, job.model_copy(update={"owner_words": old.owner_words})
        said = context.caller.owner_text if context.caller else ""
        if old and old.kind is JobKind.PROMPT:
            said = f"{said}\n{old.owner_text}"
        words = said[:TEXT_MAX_CHARS] if job.kind is JobKind.PROMPT else ""
        return old, job.model_copy(update={"owner_words": words})

    def _addressed(self, job: Job) -> Job:
        """Return the job with whom it is for, if there are several people."""
        if not (household := household_for(self.person)) or (self.id and not self.person):
            return job
        name = household.spelling(self.person or household.me.name)
        if job.kind is JobKind.SAY:
            return job.model_copy(update={"person": name})
        if name != household.me.name:
            raise BrainError("Only a reminder, with `say`, can be for somebody else.")
        return job


class ManageJobs(Tool, frozen=True):
    """List reminders and jobs, or act on the one with this `id`."""

    name = "jobs"
    returns_outside_text = False
    action: Literal["list", "remove", "pause", "enable", "run"] = "list"
    id: int = 0

    def effect(self, context: ToolContext) -> Effect:
        if self.action == "list":
            return Effect.READ
        if not self.id:
            raise BrainError("Give the job's id.")
        return _effect_on(context, self.id, _jobs(context).get(self.id).job)

    def question(self, context: ToolContext) -> str:
        i18n, job = context.i18n, context.job_text.name(self.id, _jobs(context).get(self.id).job)
        return {
            "remove": i18n.gettext("Remove {job}", job=job),
            "pause": i18n.gettext("Pause {job}", job=job),
            "enable": i18n.gettext("Enable {job}", job=job),
            "run": i18n.gettext("Run {job} now", job=job),
        }[self.action]

    def run(self, context: ToolContext) -> str:
        text, jobs, now = context.job_text, _jobs(context), context.store.clock.now()
        _show(context, self.id)
        match self.action:
            case "list":
                return _listing(context)
            case "remove":
                return Confirmation(f"Removed: {text.name(self.id, jobs.remove(self.id).job)}")
            case "run":
                job = jobs.run_now(self.id, now).job
                return Confirmation(f"Running: {text.name(self.id, job)}")
        state = JobState.PAUSED if self.action == "pause" else JobState.ACTIVE
        return Confirmation(text.line(jobs.switch(self.id, state, now)))


def _jobs(context: ToolContext) -> Jobs:
    return Jobs(context.store, (context.writer.changeset, context.writer.author))


def _effect_on(context: ToolContext, number: int, *versions: Job | None) -> Effect:
    """Return the effect of a change to a job, given it as it is and as it would be."""
    if any(job and job.kind is JobKind.PROMPT for job in versions):
        return Effect.SCHEDULE
    return Effect.REMIND if not number or _is_own(context, number) else Effect.RESCHEDULE


def _show(context: ToolContext, *numbers: int | None) -> None:
    """Tell the gate if outside text worded any of the jobs that a result is about to name."""
    if any(map(context.outside_text.is_in_job, filter(None, numbers))):
        context.show_outside_text()
    found = (_jobs(context).find(number) for number in numbers if number)
    _show_tasks(context, *(stored.job for stored in found if stored))


def _show_tasks(context: ToolContext, *jobs: Job | None) -> None:
    """Do as `_show` does for reminders that took their words from a task."""
    paths = {job.task.path for job in jobs if job and job.task and job.task.is_its_time}
    if any(map(context.outside_text.is_in_file, paths)):
        context.show_outside_text()


def _is_own(context: ToolContext, number: int) -> bool:
    """Whether this turn made the job."""
    changes = context.writer.journal.changes(context.writer.changeset)
    return any(c.action is Action.JOB and c.path == str(number) and not c.before for c in changes)


def _listing(context: ToolContext) -> str:
    text, jobs = context.job_text, _jobs(context)
    finder = TaskFinder(context.index)
    listed, ignored = finder.unsettled(jobs.soonest(MAX_LISTED)), finder.ignored()
    answered = [run for run in Runs(context.store).delivered(MAX_DELIVERED) if run.result]
    runs = ignored[-MAX_LISTED:] + answered
    _show(context, *(stored.id for stored in listed), *(run.job_id for run in runs))
    _show_tasks(context, *(run.job for run in runs))
    lines = list(map(text.line, listed)) or ["None."]
    if (more := jobs.count() - MAX_LISTED) > 0:
        lines.append(f"And {more} later ones.")
    for run in runs:
        when, answer = text.when(run.meant_for), run.result or "not answered"
        lines.append(f"Delivered {when}: {describe.title(run.job)} ({answer})")
    if (more := len(ignored) - MAX_LISTED) > 0:
        lines.append(f"And {more} earlier ones that were not answered.")
    return "\n".join(lines)
