"""Units as child processes, for `brain run` and for the jobs unit."""

import ctypes
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from brain.home import Home
from brain.schedule import cron

PR_SET_PDEATHSIG = 1
Process = subprocess.Popen[bytes]


def spawn(unit: str, env: Mapping[str, str], listener: socket.socket | None = None) -> Process:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "brain", "unit", unit],
        env=env,
        stdin=listener.fileno() if listener else subprocess.DEVNULL,
        # Ctrl-C reaches only the parent, which stops its children in order.
        process_group=0,
        preexec_fn=_die_with_parent,
    )


def end(process: Process | None) -> None:
    if process:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        process.kill()
        process.wait()


def _die_with_parent() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


@dataclass
class Daily:
    """Starts a unit each day, as a persistent systemd timer does: missed days make one catch-up."""

    home: Home
    unit: str
    at: str  # Such as 21:00, in the owner's zone; or "off".
    env: Mapping[str, str]
    process: Process | None = None

    def tend(self) -> float:
        """Return the seconds until it is next due."""
        if self.process and self.process.poll() is not None:
            self.process = None
        if self.at == "off" or self.process:
            return float("inf")
        store, fact, now = self.home.store, f"timer:{self.unit}", time.time()
        if (last := store.recall(fact)) is None:
            store.remember(fact, last := now)
        hour, minute = self.at.split(":")
        due = cron.next_after(f"{int(minute)} {int(hour)} * * *", self.home.settings.tz, last)
        if due <= now:
            self.process = spawn(self.unit, self.env)
            store.remember(fact, now)
        return max(due - now, 0)

    def stop(self) -> None:
        end(self.process)
