"""Runs a unit's loops, and feeds the watchdog only while every one of them makes progress."""

import asyncio
import logging
import signal
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Protocol

from brain.errors import SetupError
from brain.units.runtime.notify import Notifier
from brain.vault.errors import VaultAway

# No step may take longer. Long work runs beside the loop or in several steps.
STEP_SECONDS = 150
log = logging.getLogger(__name__)


class Loop(Protocol):
    async def step(self) -> None:
        """Do a bounded piece of work, or wait a bounded time for some."""


async def run_loops(
    loops: Sequence[Loop], status: Callable[[], str], *beside: Coroutine[Any, Any, None]
) -> None:
    """Run until SIGTERM, or until one of the coroutines `beside` the loops ends."""
    started = time.monotonic()
    progress = [started] * len(loops)
    notifier = Notifier()

    async def turn(index: int, loop: Loop) -> None:
        while True:
            try:
                await loop.step()
                progress[index] = time.monotonic()
            except SetupError:
                raise
            except VaultAway:
                await asyncio.sleep(2)  # The admin has been told, by `routines/watch.py`.
            except Exception:
                log.exception("%s failed", type(loop).__name__)
                await asyncio.sleep(2)

    async def feed() -> None:
        notifier.ready(status())
        log.info("ready")
        while True:
            await asyncio.sleep(notifier.interval)
            if time.monotonic() - min(progress, default=started) < STEP_SECONDS:
                notifier.alive(status())

    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    work = [stop.wait(), *beside, *map(turn, range(len(loops)), loops), feed()]
    tasks = [asyncio.create_task(coroutine) for coroutine in work]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks, timeout=2)
    for task in done:
        task.result()
