"""`brain run`: the units as children of one user, restarted as systemd would restart them."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from brain.agent.models import providers
from brain.errors import BrainError, SetupError
from brain.home import Home
from brain.store import retry
from brain.store.lock import locked
from brain.units import sync
from brain.units.runtime.children import Daily, Process, end, spawn

STABLE_SECONDS = 10
log = logging.getLogger(__name__)


@dataclass
class _Child:
    unit: str
    env: dict[str, str]
    listener: socket.socket | None = None
    process: Process | None = None
    start_at: float = 0.0
    crashes: int = 0

    def tend(self) -> None:
        now = time.monotonic()
        if self.process is None and now >= self.start_at:
            self.start_at = now
            self.process = spawn(self.unit, self.env, self.listener)
        elif self.process and (code := self.process.poll()) is not None:
            if code == SetupError.exit_code:
                sys.exit(code)
            log.warning("%s ended with status %d; starting it again", self.unit, code)
            self.crashes = 0 if now - self.start_at > STABLE_SECONDS else self.crashes + 1
            self.start_at = now + (retry.outage_delay(self.crashes, 3) if self.crashes > 1 else 0)
            self.process = None

    def stop(self) -> None:
        end(self.process)


def run(home: Home, needed: Callable[[], bool] | None = None) -> None:
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(home.store.socket_dir, wait=False))
        except BlockingIOError:
            raise BrainError("Second Brain is already running for this vault.") from None
        children = _children(home)
        timers = [
            Daily(home, "nightly", home.settings.nightly_time, os.environ),
            Daily(home, "doctor", home.settings.doctor_time, os.environ),
        ]
        for stop in [child.stop for child in children] + [timer.stop for timer in timers]:
            stack.callback(stop)
        stops = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
        signal.pthread_sigmask(signal.SIG_BLOCK, {*stops, signal.SIGCHLD})
        while needed is None or needed():
            for child in children:
                child.tend()
            waiting = any(child.process is None for child in children)
            seconds = min(
                0.1 if waiting else 1 if needed else 60, *(timer.tend() for timer in timers)
            )
            caught = signal.sigtimedwait({*stops, signal.SIGCHLD}, seconds)
            if caught and caught.si_signo in stops:
                return


def _children(home: Home) -> list[_Child]:
    settings = home.settings
    settings.pane_socket.unlink(missing_ok=True)
    pane = socket.create_server(str(settings.pane_socket), family=socket.AF_UNIX)
    # Nothing of ours, and nothing of the user's own Claude Code, reaches the agent's side.
    agent = {
        "PATH": os.environ.get("PATH", os.defpath),
        "AGENT_HOME": str(settings.agent_home),
        "TMUX_SOCKET": str(settings.tmux_socket),
    }
    ours = dict(os.environ)
    children = [_Child("tmux", agent), _Child("pane", agent, pane)]
    gateway = providers.gateway_keys(settings) and providers.gateway_python(settings).exists()
    for unit in ["gateway"] * bool(gateway) + ["session", "jobs"]:
        port = socket.create_server(("127.0.0.1", 0))
        port.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if unit == "gateway":
            ours["GATEWAY_URL"] = f"http://127.0.0.1:{port.getsockname()[1]}"
        children.append(_Child(unit, ours, port))
    if sync.is_wanted(home):
        children.append(_Child("sync", ours))
    return [*children, _Child("bot", ours)] if settings.telegram_bot_token else children
