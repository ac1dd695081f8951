"""Wakes another loop or process through a datagram socket, so that nobody polls the database."""

import select
import socket
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from brain.clock import Clock

# A ring can be lost, so a listener looks for work at least this often.
SWEEP_SECONDS = 10.0


class Bell(StrEnum):
    """The loops that can be woken. Where there are several, the comment says how they differ."""

    DAILY_WRITER = "daily"  # The channel.
    FETCHER = "fetcher"  # The channel.
    COMMANDS = "commands"  # The channel.
    DELIVERY = "delivery"  # `Address.reader`.
    SESSION = "session"
    APPROVAL = "approval"  # Its number.
    SCHEDULER = "jobs"
    JOB_SESSION = "job-session"
    RUN = "run"  # Its number.
    NIGHTLY = "nightly"
    SYNC = "sync"


def ring(path: Path) -> None:
    """Wake the listener, if there is one. One that starts later looks for work by itself."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender, suppress(OSError):
        sender.sendto(b"!", socket.MSG_DONTWAIT, str(path))


def has_listener(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        return probe.connect_ex(str(path)) == 0


class Listener:
    """Waits for a bell. A ring that comes between two waits ends the second at once."""

    def __init__(self, path: Path, clock: Clock) -> None:
        self._path, self._clock = path, clock
        path.unlink(missing_ok=True)
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(str(path))
        self._socket.setblocking(False)

    async def wait(self, until: float | None = None) -> None:
        import asyncio  # Slow to import, and most commands only ever ring.

        with suppress(TimeoutError):
            async with asyncio.timeout(self._seconds(until)):
                await asyncio.get_running_loop().sock_recv(self._socket, 1)
        self._drain()

    def block(self, seconds: float) -> None:
        select.select([self._socket], [], [], seconds)
        self._drain()

    def close(self) -> None:
        self._socket.close()
        self._path.unlink(missing_ok=True)

    def _seconds(self, until: float | None) -> float:
        if until is None:
            return SWEEP_SECONDS
        return min(max(until - self._clock.now(), 0), SWEEP_SECONDS)

    def _drain(self) -> None:
        with suppress(BlockingIOError):
            while True:
                self._socket.recv(1)
