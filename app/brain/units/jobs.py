"""`brain-jobs`: fires due jobs and reports, keeps the calendars current, and prunes `state.db`.

All slow work goes to children, which end when it is done. So the unit stays small, and nothing
that a job does can hold up a reminder.
"""

import asyncio
import logging
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack

from brain import settings
from brain.agenda.calendar.refresher import Refresher
from brain.capture.files import Files
from brain.channels.capabilities import ChannelName
from brain.channels.web.waking import Waker
from brain.children import Child
from brain.home import Home
from brain.routines.earlier_merges import tell_of_earlier_merges
from brain.routines.nightly.state import wanted_at
from brain.routines.pruning import Pruner
from brain.routines.reports import timetable
from brain.routines.scheduler import Scheduler, SchedulerLoop, Worker
from brain.routines.watch import Watch
from brain.schedule.job import JobKind
from brain.schedule.jobs import Jobs
from brain.schedule.runs import Runs
from brain.store import Bell, retry
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import Loop, run_loops
from brain.units.runtime.sockets import inherited_listener
from brain.vault import presence

WATCH_SECONDS, MAX_BACKOFF_SECONDS, CALENDAR_SECONDS = 1, 30, 8
# A terminal fetches its own files, and gets this long to start.
TERMINAL_SECONDS = 5

log = logging.getLogger(__name__)


class _OnDemand:
    """Runs a unit as our child while it has work."""

    def __init__(
        self,
        unit: str,
        due: Callable[[], float | None],
        wake: Callable[[], None] = lambda: None,
        listener: socket.socket | None = None,
        verb: str | None = None,  # A `brain` command that is run in place of the unit.
    ) -> None:
        self._unit, self._due, self._wake = unit, due, wake
        self.child = Child(
            [verb] if verb else ["unit", unit],
            backoff=lambda crashes: retry.outage_delay(crashes, MAX_BACKOFF_SECONDS),
            listener=listener,
        )

    def tend(self, now: float) -> float | None:
        if status := self.child.reap():
            log.warning("%s ended with status %d", self._unit, status)
        due = self._due()
        if due is not None and due <= now and not self.child.start():
            self._wake()
        if self.child.is_running:
            return now + WATCH_SECONDS
        return None if due is None else max(due, now + self.child.seconds_to_wait)


def main() -> None:
    home = Home.open(settings.load())
    start_logging("jobs", home.settings.secrets)
    store, runs, started = home.store, Runs(home.store), time.monotonic()
    tell_of_earlier_merges(store, home.vault, home.i18n, home.alerts)

    def in_vault(due: float | None) -> float | None:
        """Hold back work that needs the vault for as long as that is away."""
        return None if due is None or presence.is_away(home.vault.root, store) else due

    def built_in_due() -> float | None:
        times = [runs.next_due(JobKind.BUILTIN)]
        # A report that was missed waits for the calendars, which are as old as the downtime.
        if not home.settings.calendar_urls or time.monotonic() > started + CALENDAR_SECONDS:
            times += timetable.wanted_at(home.settings, store)
        return min((at for at in times if at is not None), default=None)

    def terminal_files_due() -> float | None:
        due = Files(store).next_due(ChannelName.TERMINAL)
        return due and due + TERMINAL_SECONDS

    workers = [
        _OnDemand(
            "job-session",
            lambda: in_vault(runs.next_due(JobKind.PROMPT)),
            lambda: store.ring(Bell.JOB_SESSION),
            inherited_listener(),
        ),
        _OnDemand("job-builtin", lambda: in_vault(built_in_due())),
        _OnDemand("fetch", lambda: in_vault(terminal_files_due()), verb="fetch"),
        _OnDemand("nightly", lambda: in_vault(wanted_at(store))),
    ]
    tended: list[Worker] = [*workers, Waker(store, lambda: home.sign_ins.port)]
    is_on = home.settings.cron_enabled
    scheduler = Scheduler(store, home.i18n, home.reminders, home.outcomes, is_on=is_on)
    with ExitStack() as stack:
        for worker in workers:
            stack.callback(worker.child.stop)
        watch = Watch(store, home.vault.root, home.i18n, home.alerts)
        loops: list[Loop] = [
            SchedulerLoop(store, scheduler, tended),
            Pruner(store, home.vault),
            watch,
        ]
        loops.append(Refresher(store, home.settings.calendar_urls))
        # A bot calls the monitor, if there is one.
        if (monitor := home.settings.heartbeat_url) and not home.settings.bots:
            from brain.units.runtime.heartbeat import Heartbeat  # It brings an HTTP client.

            loops.append(Heartbeat(store, monitor.get_secret_value(), lambda: True))
        asyncio.run(run_loops(loops, lambda: f"{Jobs(store).count()} jobs"))
