"""A child of `brain-jobs`: runs the built-in jobs and sends the reports that are due."""

import signal

from brain import settings
from brain.home import Home
from brain.routines.builtin import BuiltIns
from brain.schedule.job import JobKind
from brain.schedule.runs import Runs
from brain.units.runtime.logs import start_logging

# A report may have to wait for the first index of a large vault.
REPORTS_SECONDS = 1800


def main() -> None:
    home = Home.open(settings.load())
    start_logging("built-in job", home.settings.secrets)
    built_ins = BuiltIns(home.store, home.index, home.i18n, home.outcomes)
    while run := Runs(home.store).first_due(JobKind.BUILTIN, home.clock.now()):
        signal.setitimer(signal.ITIMER_REAL, home.settings.cron_job_timeout)
        built_ins.carry_out(run)
    signal.setitimer(signal.ITIMER_REAL, REPORTS_SECONDS)
    home.reports.send_due()
