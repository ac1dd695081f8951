"""One-off prompts that another unit has the job session run, through the database."""

import time
from contextlib import closing

from brain.errors import BrainError
from brain.home import Home
from brain.schedule.job import Job, JobKind
from brain.schedule.runs import BELL, Run, Runs, RunState
from brain.schedule.timing import Timing
from brain.store import bell
from brain.store.origin import Trust

# How long the jobs unit may be down, as it is during a restart or just after boot.
ABSENCE_SECONDS = 30


async def ask(home: Home, prompt: str, seconds: float) -> str:
    """The reply to a prompt, which is not sent to the owner. A `BrainError` says why not."""
    run = await outcome(home, request(home, prompt), seconds)
    if run.stage is not RunState.DONE:
        raise BrainError(run.result)
    return run.result


def request(home: Home, prompt: str, trust: Trust = Trust.OWNER, nightly: str | None = None) -> int:
    now = time.time()
    job = Job(kind=JobKind.PROMPT, text=prompt, timing=Timing(zone=home.settings.tz, at=now))
    return Runs(home.store).add(None, job, now, now, trust=trust, nightly=nightly)


async def outcome(home: Home, number: int, seconds: float) -> Run:
    """Wait for the run to end. Past `seconds`, or with nobody to run it, it is given up."""
    runs, heard = Runs(home.store), time.time()
    deadline = heard + seconds
    with closing(home.bell(f"run-{number}")) as ending:
        while True:
            with home.store.transaction():
                run, now = runs.find(number), time.time()
                assert run
                if not run.stage.is_open:
                    return run
                if now > heard + ABSENCE_SECONDS:
                    runs.close(run, RunState.HELD, home.i18n.gettext("The job session is down."))
                elif now >= deadline:
                    reason = home.i18n.gettext("The job session did not answer in time.")
                    runs.close(run, RunState.HELD, reason)
            await ending.wait(deadline)
            if bell.ring(home.store.socket_dir / BELL):
                heard = time.time()
