"""A child of `brain-jobs`: runs the built-in jobs that are due, and ends."""

import signal
import time

from brain import settings
from brain.home import Home
from brain.routines.builtin import carry_out
from brain.schedule.job import JobKind
from brain.schedule.runs import Runs
from brain.units.runtime.logs import start_logging


def main() -> None:
    home = Home.open(settings.load())
    start_logging("built-in job", home.settings.secrets)
    while run := Runs(home.store).first_due(JobKind.BUILTIN, time.time()):
        signal.setitimer(signal.ITIMER_REAL, home.settings.cron_job_timeout)
        carry_out(home, run)
