"""Imports agent-second-brain's `jobs.json` or ORION's `schedule.json`, one job at a time."""

from datetime import UTC, datetime
from datetime import time as clock
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, PositiveInt, ValidationError

from brain.channels.capabilities import ChannelName
from brain.errors import BrainError
from brain.home import Home
from brain.importer.report import ImportReport
from brain.importer.source import read_json
from brain.schedule.job import Job, JobRequest
from brain.schedule.jobs import Jobs, JobState
from brain.schedule.timing import zone_named
from brain.store.facts import Fact
from brain.store.origin import Address

_MACROS = {
    "@hourly": "0 * * * *",
    **dict.fromkeys(("@daily", "@midnight"), "0 0 * * *"),
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    **dict.fromkeys(("@yearly", "@annually"), "0 0 1 1 *"),
}
_IMPORTED = Fact[list[str]]("import:jobs", [])
_TASKS = {"daily_note": "daily-note", "vault_tidy": "inbox", "backlink_check": "links"}


class _Schedule(BaseModel):
    kind: Literal["at", "every", "cron"]
    at: datetime | None = None
    every_seconds: PositiveInt | None = None
    expr: str | None = None
    tz: str | None = None


class _Progress(BaseModel):
    next_run: datetime | None = None
    last_status: str | None = None


class _SecondBrainJob(BaseModel, coerce_numbers_to_str=True):
    """A job of agent-second-brain's."""

    name: str = Field(alias="id")
    prompt: str
    schedule: _Schedule
    chat_id: int | None = None
    enabled: bool = True
    state: _Progress = _Progress()

    @property
    def is_over(self) -> bool:
        succeeded = (self.state.last_status or "").startswith("ok")
        return self.schedule.kind == "at" and succeeded and not self.state.next_run

    @property
    def pause_reason(self) -> str:
        if not self.enabled:
            return "it was never delivered" if self.schedule.kind == "at" else "it was disabled"
        return "" if self.state.next_run else "it had no next run"

    @property
    def next_run(self) -> float | None:
        due = self.state.next_run
        return due.replace(tzinfo=due.tzinfo or UTC).timestamp() if due else None

    def job(self, home: Home, now: float) -> Job:
        schedule, due = self.schedule, self.next_run
        expression = (schedule.expr or "").strip()
        times = {
            # A placeholder, since a past time would be refused. The real one is put in below.
            "at": "+1h",
            "every": str(schedule.every_seconds or ""),
            "cron": _MACROS.get(expression.lower(), expression),
        }
        # Only an expression depends on the zone, and the old scheduler's own was UTC.
        zone = schedule.tz or ("UTC" if schedule.kind == "cron" else "")
        request = {"prompt": self.prompt, "tz": zone, schedule.kind: times[schedule.kind]}
        job = JobRequest.model_validate(request).job(home.vault, home.clock.zone, now)
        if schedule.kind == "at" and not due:
            if not (at := schedule.at):
                raise BrainError("It has no time.")
            due = at.replace(tzinfo=at.tzinfo or zone_named(schedule.tz or "UTC")).timestamp()
        timing = job.timing.model_copy(update={"at": due} if due and not job.timing.cron else {})
        asked_by = Address(ChannelName.TELEGRAM, self.chat_id) if self.chat_id else None
        return job.model_copy(update={"timing": timing, "asked_by": asked_by})


class _OrionJob(BaseModel, coerce_numbers_to_str=True):
    """A job of ORION's."""

    name: str
    task: Literal["daily_note", "vault_tidy", "backlink_check"]
    at: Annotated[clock, BeforeValidator(lambda at: str(at).strip().zfill(5))]
    enabled: bool = True

    @property
    def pause_reason(self) -> str:
        return "" if self.enabled else "it was disabled"

    def job(self, home: Home, now: float) -> Job:
        daily = f"{self.at.minute} {self.at.hour} * * *"
        return JobRequest(builtin=_TASKS[self.task], cron=daily).job(
            home.vault, home.clock.zone, now
        )


def take(report: ImportReport, home: Home) -> None:
    if not (file := report.source.jobs_file):
        report.left.append("No jobs were found. If there are any, name their file with --jobs.")
        return
    for broken in sorted(file.parent.glob(f"{file.name}.corrupt-*")):
        report.left.append(
            f"{broken}: jobs that the old bot lost. Mend it, and name it with --jobs."
        )
    listed = read_json(file)
    listed = listed.get("jobs") if isinstance(listed, dict) else listed
    if not isinstance(listed, list):
        raise BrainError(f"{file} holds no list of jobs.")
    for number, written in enumerate(listed, 1):
        name = isinstance(written, dict) and (written.get("id") or written.get("name"))
        with report.catching(f"{file.name}, job {name or number}"):
            _take_one(report, home, _parsed(report, written))


def _parsed(report: ImportReport, written: object) -> _SecondBrainJob | _OrionJob:
    try:
        return (_OrionJob if report.source.is_orion else _SecondBrainJob).model_validate(written)
    except ValidationError as error:
        first = error.errors()[0]
        raise BrainError(f"{'.'.join(map(str, first['loc']))} {first['msg']}.".strip()) from None


def _take_one(report: ImportReport, home: Home, old: _SecondBrainJob | _OrionJob) -> None:
    store, now = home.store, home.clock.now()
    key = old.name if isinstance(old, _SecondBrainJob) else f"{old.name} {old.task} {old.at}"
    if key in (imported := _IMPORTED.get(store)):
        return
    if isinstance(old, _SecondBrainJob) and old.is_over:
        report.left.append(f"Job {old.name}: it has been delivered.")
        return
    job = old.job(home, now).model_copy(update={"old_id": old.name})
    label = f"Job {old.name}"
    if report.apply:
        with store.transaction():
            number = Jobs(store).add(job, now).id
            if old.pause_reason:
                Jobs(store).switch(number, JobState.PAUSED, now)
            elif isinstance(old, _SecondBrainJob):
                Jobs(store).set_next_run(number, old.next_run)
            _IMPORTED.set(store, [*imported, key])
        label += f", as number {number}"
    report.taken.append(
        f"{label}, paused since {old.pause_reason}." if old.pause_reason else f"{label}."
    )
    if job.asked_by and job.asked_by not in home.owners.allowed:
        report.left.append(f"The chat of job {old.name} is not let in, so it goes to the admin.")
