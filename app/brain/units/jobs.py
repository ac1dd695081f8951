"""`brain-jobs`: fires due jobs. All slow work goes to children, which end when it is done.

So the unit stays small, and nothing that a job does can hold up a reminder.
"""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from brain import settings
from brain.home import Home
from brain.routines.nightly.state import wanted_at
from brain.routines.scheduler import Scheduler
from brain.schedule.job import JobKind
from brain.schedule.jobs import Jobs
from brain.schedule.runs import Runs
from brain.store import retry
from brain.units.runtime.children import Process, end, spawn
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import run_loops
from brain.units.runtime.sockets import inherited_listener

WATCH_SECONDS = 1
log = logging.getLogger(__name__)


@dataclass
class _OnDemand:
    home: Home
    unit: str
    due: Callable[[], float | None]
    listener: socket.socket | None = None
    process: Process | None = None
    not_before: float = 0.0
    crashes: int = 0

    def tend(self, now: float) -> float | None:
        if self.process and (code := self.process.poll()) is not None:
            self.process, self.crashes = None, self.crashes + 1 if code else 0
            if code:
                log.warning("%s ended with status %d", self.unit, code)
                self.not_before = now + retry.outage_delay(self.crashes, 30)
        due = self.due()
        if self.process and due is not None and due <= now:
            self.home.store.ring(self.unit)
        elif not self.process:
            if due is None or max(due, self.not_before) > now:
                return None if due is None else max(due, self.not_before)
            # Only this process speaks for the unit.
            env = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
            self.process = spawn(self.unit, env, self.listener)
        return now + WATCH_SECONDS

    def stop(self) -> None:
        end(self.process)


def main() -> None:
    home = Home.open(settings.load())
    start_logging("jobs", home.settings.secrets)
    runs, jobs = Runs(home.store), Jobs(home.store)
    helpers = [
        _OnDemand(home, "job-session", lambda: runs.next_due(JobKind.PROMPT), inherited_listener()),
        _OnDemand(home, "job-builtin", lambda: runs.next_due(JobKind.BUILTIN)),
        _OnDemand(home, "nightly", lambda: wanted_at(home.store)),
    ]
    with ExitStack() as stack:
        for helper in helpers:
            stack.callback(helper.stop)
        loops = [Scheduler(home, helpers)]
        asyncio.run(run_loops(loops, lambda: f"{jobs.count()} jobs"))
