"""`brain-nightly`: runs one nightly pass.

Its timer starts it each night. `brain-jobs` starts it for /process and for a retry.
"""

import asyncio
import logging
import time
from contextlib import ExitStack, closing

from brain import settings
from brain.errors import Reported
from brain.home import Home
from brain.lock import locked
from brain.routines.nightly.nightly_pass import NightlyPass
from brain.routines.nightly.state import postpone
from brain.store import Bell
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import run_loops
from brain.units.runtime.notify import Notifier
from brain.vault import presence

log = logging.getLogger(__name__)


class _DeadlineLoop:
    """A loop that stalls once the pass is past its deadline, so that the watchdog is not fed."""

    def __init__(self, nightly: NightlyPass) -> None:
        self._night = nightly

    async def step(self) -> None:
        await asyncio.sleep(1)
        while time.monotonic() > self._night.deadline:  # noqa: ASYNC110
            await asyncio.sleep(1)


def main() -> None:
    home = Home.open(settings.load())
    start_logging("nightly", home.settings.secrets)
    lock = home.settings.runtime_dir / "nightly.lock"
    lock.touch()
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(lock, wait=False))
        except BlockingIOError:
            log.info("a pass is running already")
            Notifier().ready("a pass is running already")
            return
        if presence.is_away(home.vault.root, home.store):
            postpone(home.store)
            Notifier().ready("waiting for the vault")
            return
        stack.enter_context(closing(home.store.listen(Bell.NIGHTLY)))
        stack.enter_context(home.owners.serving(None))
        nightly = NightlyPass(
            home.settings,
            home.store,
            home.i18n,
            home.index,
            home.agendas,
            home.alerts,
            home.job_text,
            home.receipts,
            home.daily_writer,
            home.sync,
        )
        asyncio.run(run_loops([_DeadlineLoop(nightly)], lambda: nightly.status, _run(nightly)))


async def _run(nightly: NightlyPass) -> None:
    await asyncio.sleep(0)  # Lets READY=1 go out first.
    if not await nightly.run():
        raise Reported("The nightly pass failed. Its report says why.")
