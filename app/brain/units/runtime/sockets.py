"""Listening sockets: the one that a unit was started with, and the web app's."""

import socket
from contextlib import suppress
from typing import TYPE_CHECKING

from brain.errors import SetupError

if TYPE_CHECKING:
    from brain.settings import Settings
    from brain.store import Store


def inherited_listener() -> socket.socket:
    """Return the listening socket on standard input.

    A socket unit or `brain run` passes it in and holds it open, so that callers wait while this
    unit restarts.
    """
    try:
        return socket.socket(fileno=0)
    except OSError:
        raise SetupError("This unit needs its socket. Start it with `brain run`.") from None


def web_listener(settings: "Settings", store: "Store") -> socket.socket:
    """Listen on WEB_PORT or else, so that bookmarks last, on the same port as last time."""
    from brain.sign_ins import PORT

    for port in [settings.web_port] if settings.web_port else [PORT.get(store), 0]:
        with suppress(OSError):
            listener = socket.create_server(("127.0.0.1", port))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            PORT.set(store, listener.getsockname()[1])
            return listener
    raise SetupError(f"Port {settings.web_port} is taken. Set WEB_PORT to a free one.")
