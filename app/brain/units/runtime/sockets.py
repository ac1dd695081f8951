"""Gives a unit the listening socket that it was started with."""

import socket

from brain.errors import SetupError


def inherited_listener() -> socket.socket:
    """Return the listening socket on standard input.

    A socket unit or `brain run` passes it in and holds it open, so that callers wait while this
    unit restarts.
    """
    try:
        return socket.socket(fileno=0)
    except OSError:
        raise SetupError("This unit needs its socket. Start it with `brain run`.") from None
