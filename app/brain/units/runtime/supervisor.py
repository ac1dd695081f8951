"""Runs the units as children of `brain run`, and restarts them as systemd would."""

import fcntl
import logging
import math
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack

from brain.agent.models import providers
from brain.channels.capabilities import BOT_UNITS
from brain.children import Child
from brain.clock import TOLERANCE_SECONDS
from brain.errors import BrainError, SetupError
from brain.home import Home
from brain.lock import locked
from brain.schedule import cron
from brain.store import Bell, retry
from brain.store.facts import Fact
from brain.sync.loop import is_sync_wanted
from brain.units.runtime.sockets import web_listener

_LAST_STARTED = Fact[float | None]("timer:{}", None)  # For each daily unit.
# A daily unit that is due at the start waits up to this long for the others to be up.
START_SECONDS = 60

log = logging.getLogger(__name__)


class _Service:
    """Keeps a unit running, as a systemd service does."""

    def __init__(
        self, unit: str, env: Mapping[str, str], listener: socket.socket | None = None
    ) -> None:
        self._unit, self.child = unit, Child(["unit", unit], env, _backoff, listener)

    def tend(self) -> float:
        """Start it if need be; return the seconds until it must be looked at again."""
        if (status := self.child.reap()) == SetupError.exit_code:
            sys.exit(status)
        if status is not None:
            log.warning("%s ended with status %d; starting it again", self._unit, status)
        self.child.start()
        return math.inf if self.child.is_running else self.child.seconds_to_wait


class _OnDemand:
    """Starts a unit at its first caller, as a systemd socket does. It ends by itself when idle."""

    def __init__(self, unit: str, listener: socket.socket) -> None:
        self._listener = listener
        self.child = Child(["unit", unit], backoff=_backoff, listener=listener)
        # Each caller now sends us SIGIO.
        fcntl.fcntl(listener, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(listener, fcntl.F_SETFL, fcntl.fcntl(listener, fcntl.F_GETFL) | os.O_ASYNC)

    def tend(self) -> float:
        self.child.reap()
        if self.child.is_running or not select.select([self._listener], [], [], 0)[0]:
            return math.inf
        return math.inf if self.child.start() else self.child.seconds_to_wait


class _Timer:
    """Starts a unit each day, as a persistent systemd timer does: missed days make one catch-up."""

    def __init__(self, home: Home, unit: str, at: str) -> None:
        """Run `unit` daily `at` a time in the owner's zone, such as 21:00, unless it is "off"."""
        self._store, self._at, self._last = home.store, cron.of_setting(at), _LAST_STARTED.of(unit)
        self._bots, self._patience = home.settings.bots, time.monotonic() + START_SECONDS
        self.child = Child(["unit", unit])

    def tend(self) -> float:
        self.child.reap()
        if self._at is None or self.child.is_running:
            return math.inf
        store, now = self._store, self._store.clock.now()
        # A start that lies in the future was timed by a wrong clock.
        if (last := self._last.get(store)) is None or last > now + TOLERANCE_SECONDS:
            self._last.set(store, last := now)
        due = cron.next_after(self._at, store.clock.zone, last)
        if due <= now and self._are_others_starting():
            return 0.5
        if due <= now and self.child.start():
            self._last.set(store, now)
        return max(due - now, 0)

    def _are_others_starting(self) -> bool:
        """Stand in for systemd's `After=`. The doctor would report a starting unit as down."""
        bells = [(Bell.SESSION, ""), (Bell.SCHEDULER, "")]
        bells += [(Bell.DELIVERY, bot) for bot in self._bots]
        are_up = all(self._store.has_listener(*bell) for bell in bells)
        return not are_up and time.monotonic() < self._patience


def _backoff(crashes: int) -> float:
    return retry.outage_delay(crashes, 3) if crashes > 1 else 0


def run(home: Home, needed: Callable[[], bool] | None = None) -> None:
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(home.store.socket_dir, wait=False))
        except BlockingIOError:
            raise BrainError("Second Brain is already running for this vault.") from None
        stops, news = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}, {signal.SIGCHLD, signal.SIGIO}
        signal.pthread_sigmask(signal.SIG_BLOCK, stops | news)
        units: list[_Service | _OnDemand | _Timer] = [
            *_services(home),
            _OnDemand("web", web_listener(home.settings, home.store)),
            _Timer(home, "nightly", home.settings.nightly_time),
            _Timer(home, "doctor", home.settings.doctor_time),
        ]
        for unit in units:
            stack.callback(unit.child.stop)
        while needed is None or needed():
            seconds = min(1 if needed else 60, *(unit.tend() for unit in units))
            caught = signal.sigtimedwait(stops | news, seconds)
            if caught and caught.si_signo in stops:
                return


def _services(home: Home) -> list[_Service]:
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
    services = [_Service("tmux", agent), _Service("pane", agent, pane)]
    gateway = providers.gateway_keys(settings) and providers.gateway_python(settings).exists()
    for unit in ["gateway", "session", "jobs"] if gateway else ["session", "jobs"]:
        port = socket.create_server(("127.0.0.1", 0))
        port.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if unit == "gateway":
            ours["GATEWAY_URL"] = f"http://127.0.0.1:{port.getsockname()[1]}"
        services.append(_Service(unit, ours, port))
    if is_sync_wanted(settings, home.store):
        services.append(_Service("sync", ours))
    return [*services, *(_Service(BOT_UNITS[name], ours) for name in settings.bots)]
