"""`brain-doctor`: runs the daily checks, and sends their report."""

import asyncio

from brain import settings
from brain.errors import Reported
from brain.home import Home
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import run_loops


def main() -> None:
    home = Home.open(settings.load())
    start_logging("doctor", home.settings.secrets)
    asyncio.run(run_loops([], lambda: "examining", _report(home)))


async def _report(home: Home) -> None:
    report = await home.doctor.examine()
    await asyncio.to_thread(home.doctor.send_daily, report)
    home.alerts.clear("brain-doctor")
    if not report.healthy:
        raise Reported("The doctor found faults. `brain doctor` lists them.")
