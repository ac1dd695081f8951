"""A child of `brain-jobs`: drives the job session and serves its hooks, while there is work."""

import asyncio
import gc
import signal
from functools import partial

from brain import settings
from brain.agent.session.server import endpoint_of, session_app
from brain.home import Home
from brain.routines.runner import Runner
from brain.store.turns import JOBS
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import STEP_SECONDS, run_loops
from brain.units.runtime.serving import serve_app
from brain.units.runtime.sessions import build_session
from brain.units.runtime.sockets import inherited_listener


class _RunnerWithWatchdog(Runner):
    """A runner whose process ends if a step hangs. The jobs unit then starts another."""

    async def step(self) -> None:
        await super().step()
        # Put off the alarm, whose signal ends the process.
        signal.alarm(STEP_SECONDS)


def main() -> None:
    signal.alarm(STEP_SECONDS)
    home = Home.open(settings.load())
    start_logging("job session", home.settings.secrets)
    gc.freeze()
    asyncio.run(_run(home))


async def _run(home: Home) -> None:
    listener = inherited_listener()
    endpoint = endpoint_of(listener, home.store, JOBS)
    runner = _RunnerWithWatchdog(
        home.settings,
        home.store,
        home.i18n,
        home.index,
        home.owners,
        home.alerts,
        home.job_text,
        home.outcomes,
        partial(build_session, home, JOBS, endpoint),
    )

    async def until_idle() -> None:
        await runner.idle.wait()

    serving = serve_app(session_app(runner.session, endpoint), listener)
    await run_loops([runner], str, serving, until_idle())
