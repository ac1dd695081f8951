from collections.abc import Callable
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from brain.cli.common import open_home
from brain.cli.vault import json_option, say, say_json

if TYPE_CHECKING:
    from brain.home import Home
    from brain.schedule.jobs import Jobs, StoredJob

Function = Callable[..., None]
_WHEN = {
    "--at": ("ISO", "Once: a time such as 2027-01-08T15:00, or +20m."),
    "--every": ("SECONDS", "At an interval: seconds, or 15m, 2h, 1d."),
    "--cron": ("EXPR", "By a cron expression of five fields."),
    "--start": ("ISO", "When a repeating job begins."),
    "--until": ("END", "When it ends: a day, a time, a count such as 5x, or never."),
    "--tz": ("ZONE", "An IANA time zone, in place of TZ."),
}
_WHAT = {
    "--say": ("TEXT", "Send this text. It needs no model."),
    "--prompt": ("TEXT", "Have the agent do this."),
    "--builtin": ("NAME", "daily-note, inbox or links. They need no model."),
    "--context": ("TEXT", "Background that goes with it."),
}
_number = click.argument("number", type=click.IntRange(0, 2**62))
_notes = click.option(
    "--note", "notes", multiple=True, metavar="PATH", help="A note to go with it."
)


def _options(options: dict[str, tuple[str, str]]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for flag, (value, text) in reversed(options.items()):
            function = click.option(flag, default="", metavar=value, help=text)(function)
        return function

    return decorate


@click.group("jobs", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Manage reminders and jobs. On its own, it lists them."""
    if context.invoked_subcommand is None:
        context.invoke(list_jobs)


@command.command("list")
@json_option
def list_jobs(as_json: bool) -> None:
    """List them, soonest first."""
    home, jobs = _open()
    wanted = home.task_finder.unsettled(jobs.soonest())
    if as_json:
        say_json([_as_json(home, stored) for stored in wanted])
    else:
        _show(home, *wanted)


@command.command()
@_options(_WHAT | _WHEN)
@_notes
def add(**order: Any) -> None:
    """Add one, and show when it will first run."""
    from brain.schedule.job import JobRequest

    home, jobs = _open()
    now = home.clock.now()
    job = JobRequest(**order).job(home.vault, home.clock.zone, now)
    _show(home, jobs.add(home.task_finder.linked(job), now))
    _warn_if_down(home)


@command.command()
@_number
@_options(_WHAT | _WHEN)
@_notes
def edit(number: int, **order: Any) -> None:
    """Change what is given, and keep the rest."""
    from brain.schedule.job import JobRequest

    home, jobs = _open()
    now = home.clock.now()
    _show(
        home,
        jobs.edit(
            number,
            JobRequest(**order).job(home.vault, home.clock.zone, now, jobs.get(number).readable),
            now,
        ),
    )


@command.command()
@_number
def remove(number: int) -> None:
    """Remove one. `brain undo` brings it back."""
    _open()[1].remove(number)
    say(f"Removed job {number}.")


@command.command()
@_number
def pause(number: int) -> None:
    """Hold one until it is enabled."""
    from brain.schedule.jobs import JobState

    home, jobs = _open()
    _show(home, jobs.switch(number, JobState.PAUSED, home.clock.now()))


@command.command()
@_number
def enable(number: int) -> None:
    """Take up one that is paused, or that failures disabled."""
    from brain.schedule.jobs import JobState

    home, jobs = _open()
    _show(home, jobs.switch(number, JobState.ACTIVE, home.clock.now()))


@command.command("run")
@_number
def run_now(number: int) -> None:
    """Run one now. Its next time stays as it is."""
    home, jobs = _open()
    jobs.run_now(number, home.clock.now())
    say(f"Job {number} is queued. Its result goes to the chat.")
    _warn_if_down(home)


@command.command("next")
@click.argument("number", type=int, required=False)
@_options(_WHEN)
@click.option("--after", default="", metavar="ISO", help="Count from this time, not from now.")
@click.option("--count", default=5, type=click.IntRange(1, 100_000), show_default=True)
def preview(number: int | None, tz: str, after: str, count: int, until: str, **when: str) -> None:
    """Print the next runs of a schedule, or of job NUMBER. Nothing is saved."""
    from brain.clock import Clock
    from brain.schedule.timing import Timing, moment, zone_named

    timing = _open()[1].get(number).readable.timing if number else None
    zone = zone_named(tz) if tz else timing.zone if timing else open_home().clock.zone
    now = Clock(zone).now()
    now = moment(after, zone, now, whole_day=True) if after else now
    timing = timing or Timing.parse(now, zone, **when)
    times = islice((timing.ending(now, until) if until else timing).times_after(now), count)
    say("\n".join(datetime.fromtimestamp(t, zone).isoformat(timespec="seconds") for t in times))


def _open() -> tuple["Home", "Jobs"]:
    from brain.schedule.jobs import Jobs
    from brain.store.changesets import changeset_for
    from brain.vault.journal import owner

    home = open_home()
    return home, Jobs(home.store, (changeset_for("jobs", home.clock), owner()))


def _show(home: "Home", *jobs: "StoredJob") -> None:
    from brain.schedule.describe import JobText

    # The language is looked up once, and not for each of some thousand lines.
    text = JobText(home.i18n.for_client(home.i18n.language), home.clock, home.settings.cron_enabled)
    say("\n".join(map(text.line, jobs)) or "Nothing is scheduled.")


def _warn_if_down(home: "Home") -> None:
    from brain.store import Bell

    if not home.store.has_listener(Bell.SCHEDULER):
        click.echo("Nothing is running, so it waits for `brain run`.", err=True)


def _as_json(home: "Home", stored: "StoredJob") -> dict[str, object]:
    due = stored.next_run and home.clock.local(stored.next_run).isoformat(timespec="seconds")
    job = stored.job.model_dump(mode="json") if stored.job else {}
    return {"id": stored.id, "state": stored.state, "next_run": due, **job}
