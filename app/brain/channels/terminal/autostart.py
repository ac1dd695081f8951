"""Which terminals are open, and units that run for as long as one of them needs them."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from brain.agent.chat.backlog import PAUSE
from brain.agent.session import auto_memory
from brain.channels.terminal.connection import Connection
from brain.errors import BrainError
from brain.home import Home
from brain.settings import SERVER_FILE
from brain.store.lock import locked
from brain.store.origin import Address, Channel

# A retry that is further off than this waits for the next start.
SOON_SECONDS = 15


@contextmanager
def open_line(home: Home) -> Iterator[Connection]:
    """The lowest free address, so that a terminal opened again takes up its own turn."""
    with ExitStack() as stack:
        for number in count(1):
            seat = home.store.socket_dir / f"seat-{number}"
            seat.touch()
            with suppress(BlockingIOError):
                stack.enter_context(locked(seat, wait=False))
                break
        line = stack.enter_context(closing(Connection(home, Address(Channel.TERMINAL, number))))
        stack.callback(auto_memory.queue_auto_memory, home, line.address)
        line.repeat_open_questions()
        yield line


def is_needed(home: Home) -> bool:
    """Whether a terminal is open, or work that one left behind can still be done."""
    store, soon = home.store, time.time() + SOON_SECONDS
    if any(map(_is_held, store.socket_dir.glob("seat-*"))):
        return True
    return not store.recall(PAUSE) and bool(
        store.recall(auto_memory.PENDING)
        or store.row("SELECT 1 FROM turns WHERE closed_at IS NULL")
        or store.row("SELECT 1 FROM requests WHERE handler = 'session' AND NOT done")
        or store.row("SELECT 1 FROM entries WHERE filed < revision AND due_at < ?", soon)
    )


class Autostart:
    """Starts the units when none run. They are no children of the terminal, and outlive it."""

    def __init__(self, home: Home) -> None:
        self._home, self._log = home, home.settings.runtime_dir / "run.log"
        self._process: subprocess.Popen[bytes] | None = None

    def keep_served(self) -> None:
        if self._process and (code := self._process.poll()) != 0:
            if code and not _is_held(self._home.store.socket_dir):
                raise BrainError(f"The units did not start. {self._log} says why.")
            self._process = None if code else self._process
            return
        if self._home.settings.settings_file == SERVER_FILE or _is_held(
            self._home.store.socket_dir
        ):
            return
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "brain", "run", "--while-needed"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )


def _is_held(path: Path) -> bool:
    try:
        with locked(path, wait=False):
            return False
    except BlockingIOError:
        return True
