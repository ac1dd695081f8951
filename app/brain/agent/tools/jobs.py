"""The tools that set reminders and jobs."""

import time
from typing import Literal

from brain.agent.policy import Act
from brain.agent.tools.base import Desk, Tool
from brain.errors import BrainError
from brain.schedule import wording
from brain.schedule.job import Job, Kind, Order
from brain.schedule.jobs import Jobs, State
from brain.schedule.runs import Runs
from brain.vault.journal import Action

MOST_LISTED, LATELY = 100, 3


class Schedule(Order, Tool, frozen=True):
    """Set a reminder, sent as the plain text `say`, or a job: a `prompt` that you run then (see
    the cron skill). When: `at` (local 2027-01-08T15:00, or +20m), `every` (2h) or five-field
    `cron`. Add the `context` and the paths of the `notes` that the owner will need then. With `id`,
    change one.
    """

    name = "schedule"
    id: int = 0

    def act(self, desk: Desk) -> Act:
        # Built here too, so that nobody is asked to approve what would then be refused.
        plain = self._job(desk).kind is Kind.SAY
        return Act.REMIND if plain and (not self.id or _is_own(desk, self.id)) else Act.SCHEDULE

    def run(self, desk: Desk) -> str:
        jobs, now = _jobs(desk), time.time()
        with desk.home.store.transaction():
            job = self._job(desk)
            stored = jobs.edit(self.id, job, now) if self.id else jobs.add(job, now)
        return wording.line(desk.home, stored)

    def _job(self, desk: Desk) -> Job:
        old = _jobs(desk).get(self.id).readable if self.id else None
        return self.job(desk.home, time.time(), old, desk.origin)


class ManageJobs(Tool, frozen=True):
    """List reminders and jobs, or act on the one with this `id`."""

    name = "jobs"
    action: Literal["list", "remove", "pause", "enable", "run"] = "list"
    id: int = 0

    def act(self, desk: Desk) -> Act:
        if self.action == "list":
            return Act.READ
        if not self.id:
            raise BrainError("Give the job's id.")
        job = _jobs(desk).get(self.id).job
        plain = job and job.kind is Kind.SAY
        return Act.REMIND if plain and _is_own(desk, self.id) else Act.SCHEDULE

    def run(self, desk: Desk) -> str:
        home, jobs, now = desk.home, _jobs(desk), time.time()
        match self.action:
            case "list":
                return _listing(desk)
            case "remove":
                return f"Removed: {wording.name(home, self.id, jobs.remove(self.id).job)}"
            case "run":
                return f"Running: {wording.name(home, self.id, jobs.run_now(self.id, now).job)}"
        state = State.PAUSED if self.action == "pause" else State.ACTIVE
        return wording.line(home, jobs.switch(self.id, state, now))


def _jobs(desk: Desk) -> Jobs:
    return Jobs(desk.home.store, desk.writer.changeset)


def _is_own(desk: Desk, number: int) -> bool:
    """Whether this turn made the job."""
    changes = desk.writer.journal.changes(desk.writer.changeset)
    return any(c.action is Action.JOB and c.path == str(number) and not c.before for c in changes)


def _listing(desk: Desk) -> str:
    home, jobs = desk.home, _jobs(desk)
    lines = [wording.line(home, stored) for stored in jobs.soonest(MOST_LISTED)] or ["None."]
    if (more := jobs.count() - MOST_LISTED) > 0:
        lines.append(f"And {more} later ones.")
    lines += [
        f"Delivered {wording.when(home, run.scheduled_at)}: {wording.title(run.job)}"
        for run in Runs(home.store).delivered(LATELY)
    ]
    return "\n".join(lines)
