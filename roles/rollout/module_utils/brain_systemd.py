"""Starts and stops units, and judges whether they are healthy."""

import subprocess
import time
from typing import Any

TARGET = "brain.target"
Group = dict[str, Any]


class Unhealthy(Exception):
    pass


def run(*command: str, check: bool = True, **options: Any) -> str:
    done = subprocess.run(command, capture_output=True, text=True, cwd="/", **options)
    if check and done.returncode:
        raise Unhealthy(f"{' '.join(command[:2])} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def show(unit: str) -> dict[str, str]:
    lines = run("systemctl", "show", "-p", "ActiveState,SubState,NRestarts", unit).splitlines()
    return dict(line.split("=", 1) for line in lines)


def is_active(unit: str) -> bool:
    return show(unit)["ActiveState"] == "active"


def is_enabled() -> bool:
    return run("systemctl", "is-enabled", TARGET, check=False) == "enabled"


def journal(unit: str, since: int, level: str = "info") -> str:
    """The last lines. Asked for those with --since, systemd 252 gives the first."""
    options = [f"--since=@{since}", f"--priority={level}", "--output=cat", "--quiet"]
    lines = run("journalctl", "--unit", unit, *options, check=False).splitlines()
    return "\n".join(lines[-25:])


def start(groups: list[Group], trial_seconds: int) -> None:
    """Start the units that are down, one after another, and watch them for a while."""
    since = int(time.time())
    units = [unit for group in groups for unit in group["units"] if not is_active(unit)]
    trials = {group["units"][0]: group["trial"] for group in groups if "trial" in group}
    # A loop that keeps failing leaves its unit up. An error that was there before is not news.
    calm = [unit for unit in units if not journal(unit, since - 120, "err")]
    # With alerts that could not be sent, which would leave the host "degraded" for good.
    run("systemctl", "reset-failed", "brain-alert@*", *units, *trials.values(), check=False)
    for unit in units:
        if unit in trials:
            _try(trials[unit], since)
        run("systemctl", "start", "--no-block", unit)
        # systemd's own start time-out bounds these waits.
        while run("systemctl", "show", "-P", "Job", unit) and show(unit)["SubState"] == "dead":
            time.sleep(0.1)
        while not _is_up(unit, since):
            time.sleep(0.2)
    run("systemctl", "enable", "--now", TARGET)
    time.sleep(trial_seconds if units else 0)
    for unit in units:
        _is_up(unit, since)
        if unit in calm and (errors := journal(unit, since, "err")):
            raise Unhealthy(f"{unit} runs, but with errors:\n{errors}")


def stop(units: list[str]) -> None:
    if units:
        run("systemctl", "stop", *units, check=False)


def stop_all() -> None:
    """Stop every unit, with any service that a timer has started."""
    stop([TARGET, *run("systemctl", "show", "-P", "ConsistsOf", TARGET).split()])


def _try(trial: str, since: int) -> None:
    try:
        run("systemctl", "start", trial)
    except Unhealthy:
        run("journalctl", "--sync", check=False)
        reason = journal(trial, since, "err")
        run("systemctl", "reset-failed", trial, check=False)
        raise Unhealthy(f"{trial} failed:\n{reason}") from None


def _is_up(unit: str, since: int) -> bool:
    """Whether it is active. Raises once it has failed, even if systemd means to try again."""
    state = show(unit)
    if (
        state["ActiveState"] in ("failed", "inactive")
        or state["SubState"].startswith("auto-restart")
        or int(state.get("NRestarts", 0))
    ):
        run("journalctl", "--sync", check=False)
        raise Unhealthy(f"{unit} did not stay up:\n{journal(unit, since)}")
    return state["ActiveState"] == "active"
