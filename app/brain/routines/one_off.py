"""Has the job session run a one-off prompt for another unit, and waits for the outcome."""

from contextlib import closing

from brain.errors import BrainError
from brain.locales import Translator
from brain.schedule.runs import Run, Runs, RunState
from brain.store import Bell, Store

# How long the jobs unit may be down, as it is during a restart or just after boot.
ABSENCE_SECONDS = 30


async def ask(store: Store, i18n: Translator, prompt: str, seconds: float) -> str:
    """Return the reply to a prompt, which is not sent to the owner. A `BrainError` says why not."""
    run = await outcome(store, i18n, Runs(store).add_prompt(prompt), seconds)
    if run.state is not RunState.DONE:
        raise BrainError(run.result)
    return run.result


async def outcome(store: Store, i18n: Translator, number: int, seconds: float) -> Run:
    """Wait for the run to end. Past `seconds`, or with nobody to run it, it is given up."""
    runs, heard = Runs(store), store.clock.now()
    deadline = heard + seconds
    with closing(store.listen(Bell.RUN, number)) as ending:
        while True:
            with store.transaction():
                run, now = runs.get(number), store.clock.now()
                if not run.state.is_open:
                    return run
                if now > heard + ABSENCE_SECONDS:
                    runs.close(run, RunState.HELD, i18n.gettext("The job session is down."))
                elif now >= deadline:
                    reason = i18n.gettext("The job session did not answer in time.")
                    runs.close(run, RunState.HELD, reason)
            await ending.wait(deadline)
            if store.has_listener(Bell.SCHEDULER):
                heard = store.clock.now()
