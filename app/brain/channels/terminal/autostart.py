"""Tracks which terminals are open, and runs the units for as long as one needs them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from brain.agent.chat.pause import PAUSE
from brain.channels.capabilities import ChannelName
from brain.channels.terminal.connection import Connection
from brain.children import Child
from brain.errors import BrainError
from brain.home import Home
from brain.lock import locked
from brain.store import Bell
from brain.store.entries import Entries
from brain.store.origin import Address
from brain.store.requests import Requests
from brain.store.turns import CHAT, JOBS, Turns

# A retry that is further off than this waits for the next start.
SOON_SECONDS = 15


@contextmanager
def open_connection(home: Home) -> Iterator[Connection]:
    """Connect at the lowest free address, so that a reopened terminal takes up its own turn."""
    with ExitStack() as stack:
        for number in count(1):
            # Each open terminal holds the lock on one of these files.
            lock = home.store.socket_dir / f"seat-{number}"
            lock.touch()
            with suppress(BlockingIOError):
                stack.enter_context(locked(lock, wait=False))
                break
        connection = stack.enter_context(
            closing(Connection(home, Address(ChannelName.TERMINAL, number)))
        )
        stack.callback(home.auto_memory.queue, connection.address)
        connection.repeat_open_questions()
        yield connection


def is_needed(home: Home) -> bool:
    """Whether a terminal is open, or work that one left behind can still be done."""
    store, soon = home.store, home.clock.now() + SOON_SECONDS
    if any(map(_is_held, store.socket_dir.glob("seat-*"))):
        return True
    return not PAUSE.get(store) and bool(
        home.auto_memory.is_pending
        or any(Turns(store, session).current() for session in (CHAT, JOBS))
        or Requests(store).waiting(Bell.SESSION)
        or any(entry.due_at < soon for entry in Entries(store).waiting())
    )


class Autostart:
    """Starts the units when none run. They outlive the terminal for as long as they have work."""

    def __init__(self, home: Home) -> None:
        self._is_server, self._lock = home.settings.is_server, home.store.socket_dir
        self._log = home.settings.runtime_dir / "run.log"
        self._units = Child(["run", "--while-needed"], output=self._log, dies_with_parent=False)

    @property
    def has_started(self) -> bool:
        """Whether the units are this terminal's, and so will end after it."""
        return self._units.is_running

    def keep_served(self) -> None:
        status = self._units.reap()
        if self._is_server or _is_held(self._lock):
            return
        if status:
            raise BrainError(f"The units did not start. {self._log} says why.")
        self._units.start()


def _is_held(path: Path) -> bool:
    try:
        with locked(path, wait=False):
            return False
    except BlockingIOError:
        return True
