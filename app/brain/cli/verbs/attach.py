import os

import click

from brain.errors import BrainError


@click.command("attach")
def command() -> None:
    """Watch the live session. Leave with Ctrl-B, then D."""
    from brain import settings

    socket = settings.load().tmux_socket
    if not socket.exists():
        raise BrainError("No session is running. Run `brain run`, or on a server `brain restart`.")
    env = {name: os.environ[name] for name in ("PATH", "TERM") if name in os.environ}
    os.execvpe("tmux", ["tmux", "-Nu", "-S", str(socket), "attach", "-t", "=chat"], env)
