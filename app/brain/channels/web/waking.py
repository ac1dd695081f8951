"""Starts the web app for work that it left behind, such as a recording to transcribe again."""

import socket
from collections.abc import Callable
from contextlib import suppress

from brain.capture.files import Files
from brain.channels.capabilities import ChannelName
from brain.store import Bell, Store
from brain.store.entries import Entries
from brain.store.requests import Requests

WEB = ChannelName.WEB


def has_work(store: Store) -> bool:
    due = Files(store).next_due(WEB)
    return (
        (due is not None and due <= store.clock.now())
        or bool(Requests(store).waiting(Bell.COMMANDS, WEB))
        or any(entry.channel is WEB for entry in Entries(store).unwritten())
    )


class Waker:
    """A worker of the scheduler. It calls the app's socket, which starts it as a browser would."""

    def __init__(self, store: Store, port: Callable[[], int]) -> None:
        self._store, self._port = store, port

    def tend(self, now: float) -> None:
        if has_work(self._store) and not self._store.has_listener(Bell.COMMANDS, WEB):
            with suppress(OSError):
                socket.create_connection(("127.0.0.1", self._port()), 1).close()
