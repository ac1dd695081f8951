"""A writer rings the reader's datagram socket, so that nobody has to poll the database."""

import select
import socket
import time
from contextlib import suppress
from pathlib import Path

# A ring can be lost, so a listener looks for work at least this often.
SWEEP_SECONDS = 10.0


def ring(path: Path) -> bool:
    """Return whether anyone listens. One who does not will look when it starts."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
        try:
            sender.sendto(b"!", socket.MSG_DONTWAIT, str(path))
        except BlockingIOError:
            return True
        except OSError:
            return False
    return True


class Bell:
    """The listening end. A ring that comes between two waits ends the second at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.unlink(missing_ok=True)
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(str(path))
        self._socket.setblocking(False)

    async def wait(self, until: float | None = None) -> None:
        import asyncio  # Slow to import, and most commands only ever ring.

        with suppress(TimeoutError):
            async with asyncio.timeout(_seconds(until)):
                await asyncio.get_running_loop().sock_recv(self._socket, 1)
        self._drain()

    def block(self, until: float | None = None) -> None:
        select.select([self._socket], [], [], _seconds(until))
        self._drain()

    def close(self) -> None:
        self._socket.close()
        self._path.unlink(missing_ok=True)

    def _drain(self) -> None:
        with suppress(BlockingIOError):
            while True:
                self._socket.recv(1)


def _seconds(until: float | None) -> float:
    return SWEEP_SECONDS if until is None else min(max(until - time.time(), 0), SWEEP_SECONDS)
