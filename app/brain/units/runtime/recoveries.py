"""Ends the alert about a unit once systemd says that it works again. The bots run this."""

import asyncio
import subprocess
import time

from brain.alerts import Alerts

EVERY_SECONDS = 5
# A unit in a crash loop is up for a moment too.
STEADY_SECONDS = 30
_PROPERTIES = (
    "LoadState,ActiveState,ActiveEnterTimestampMonotonic,Restart,ExecMainCode,ExecMainStatus"
)
_EXITED = "1"  # The ExecMainCode of a process that ended by itself, and not by a signal.


class Recoveries:
    def __init__(self, alerts: Alerts) -> None:
        self._alerts = alerts

    async def step(self) -> None:
        await asyncio.sleep(EVERY_SECONDS)
        for unit in self._alerts.faults("brain-"):
            if has_recovered(await asyncio.to_thread(_state_of, unit), time.monotonic()):
                self._alerts.clear(unit)


def has_recovered(state: dict[str, str], now: float) -> bool:
    if state["LoadState"] == "not-found":  # It was switched off.
        return True
    if state["Restart"] == "no":  # A timer starts it.
        ending = (state["ActiveState"], state["ExecMainCode"], state["ExecMainStatus"])
        return ending == ("inactive", _EXITED, "0")
    since = int(state["ActiveEnterTimestampMonotonic"]) / 1e6
    return state["ActiveState"] == "active" and now - since >= STEADY_SECONDS


def _state_of(unit: str) -> dict[str, str]:
    command = ["systemctl", "show", "--property", _PROPERTIES, f"{unit}.service"]
    # With the unit's own environment, systemctl would speak on its notify socket.
    lines = subprocess.check_output(command, env={}, text=True, timeout=30).splitlines()
    return dict(line.split("=", 1) for line in lines)
