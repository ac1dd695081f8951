import socket

from brain.errors import SetupError


def inherited_listener() -> socket.socket:
    """The listening socket on standard input, from a socket unit or from `brain run`.

    They hold it open, so that callers wait while this unit restarts.
    """
    try:
        return socket.socket(fileno=0)
    except OSError:
        raise SetupError("This unit needs its socket. Start it with `brain run`.") from None
