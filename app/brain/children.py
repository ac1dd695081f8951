"""Starts `brain` commands as child processes, and spaces out their restarts after a crash."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

# A process that ran this long before it crashed is not in a crash loop.
STABLE_SECONDS = 10
PR_SET_PDEATHSIG = 1


def own_environment() -> dict[str, str]:
    """Return our environment for a child, less the socket on which only we speak to systemd."""
    return {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}


@dataclass
class Child:
    arguments: Sequence[str]  # Of `brain`.
    env: Mapping[str, str] = field(default_factory=own_environment)
    backoff: Callable[[int], float] = lambda crashes: 0  # Seconds, after so many crashes in a row.
    listener: socket.socket | None = None  # Becomes its standard input.
    output: Path | None = None  # Takes what it prints. By default it prints where we do.
    dies_with_parent: bool = True  # Only for a parent that starts it from its main thread.
    low_priority: bool = False
    _process: subprocess.Popen[bytes] | None = None
    _started_at: float = 0.0
    _not_before: float = 0.0
    _crashes: int = 0

    @property
    def is_running(self) -> bool:
        """Whether it has been started, and `reap` has not yet seen it end."""
        return self._process is not None

    @property
    def seconds_to_wait(self) -> float:
        return max(self._not_before - time.monotonic(), 0)

    def reap(self) -> int | None:
        """Return its exit status, once, if it has ended. A crash delays the next start."""
        if self._process is None or (status := self._process.poll()) is None:
            return None
        self._process, now = None, time.monotonic()
        if status == 0 or now - self._started_at > STABLE_SECONDS:
            self._crashes = 0
        if status != 0:
            self._crashes += 1
            self._not_before = now + self.backoff(self._crashes)
        return status

    def start(self) -> bool:
        """Start it, unless it runs or has just crashed; return whether it was started."""
        if self.is_running or self.seconds_to_wait:
            return False
        nice = ["nice"] if self.low_priority else []
        with ExitStack() as stack:
            output = stack.enter_context(self.output.open("wb")) if self.output else None
            self._process = subprocess.Popen(
                [*nice, sys.executable, "-P", "-m", "brain", *self.arguments],
                env=self.env,
                stdin=self.listener.fileno() if self.listener else subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # Ctrl-C reaches only the parent, which stops its children in order.
                start_new_session=True,
                preexec_fn=_die_with_parent if self.dies_with_parent else None,
            )
        self._started_at = time.monotonic()
        return True

    def stop(self) -> None:
        if process := self._process:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()
            process.wait()


def _die_with_parent() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
