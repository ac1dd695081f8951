"""Starts the worker when a query needs it, and ends it when none has for a little while."""

import atexit
import marshal
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

import tzdata  # type: ignore[import-untyped]

from brain.errors import BrainError
from brain.memory.query import worker

# Long enough for the next question. The worker then costs no memory at rest.
IDLE_SECONDS = 60
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {worker.__name__} import main; main()"


class Worker:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: threading.Timer | None = None
        atexit.register(self.stop)

    def start(self) -> subprocess.Popen[bytes]:
        """Start it unless it runs. This does not wait for it to load."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._process = subprocess.Popen(
                    [sys.executable, "-I", "-S", "-X", "utf8", "-c", _START, *sys.path],
                    env={"TZDIR": os.path.join(tzdata.__path__[0], "zoneinfo")},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                )
            return self._process

    def ask(self, **request: object) -> Any:
        """Return what `worker.run` does for these arguments."""
        with self._lock:
            process = self.start()
            assert process.stdin
            assert process.stdout
            try:
                process.stdin.write(marshal.dumps(request))
                process.stdin.flush()
                reply = marshal.load(process.stdout)
            except (EOFError, OSError):
                if process.wait() != -signal.SIGALRM:
                    raise BrainError("The query ended the process that ran it.") from None
                raise BrainError(
                    f"The query was stopped after {worker.SECONDS} seconds. Narrow it by day, key"
                    " or path, join on `path`, and give a recursion an end."
                ) from None
            self._stop_when_idle()
        if isinstance(reply, dict):
            error = sqlite3.DatabaseError(reply["error"])
            error.sqlite_errorname = reply["name"]
            raise error
        return reply

    def stop(self) -> None:
        with self._lock:
            if self._process:
                with suppress(OSError), self._process as process:
                    process.kill()
            self._process = None

    def _stop_when_idle(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = threading.Timer(IDLE_SECONDS, self.stop)
        self._idle.daemon = True
        self._idle.start()


WORKER = Worker()
