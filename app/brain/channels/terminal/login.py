"""`/login` in `brain chat`: lends the terminal to `brain login`."""

import signal
import subprocess
import sys

from prompt_toolkit.application import run_in_terminal

from brain.agent.chat.pause import PAUSE
from brain.agent.claude.hooks import Cause
from brain.home import Home


def is_offered(home: Home) -> bool:
    """Whether the model needs a login that we can make. On a server it is another user's."""
    return not (home.settings.is_server or home.models.key_setting)


def is_needed(home: Home) -> bool:
    pause, saved = PAUSE.get(home.store), home.settings.agent_home / ".claude/.credentials.json"
    is_refused = pause is not None and pause.cause is Cause.LOGGED_OUT
    return is_offered(home) and (is_refused or not saved.exists())


async def run() -> None:
    # Ctrl-C is to end the login, and not the chat.
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        command = [sys.executable, "-P", "-m", "brain", "login"]
        await run_in_terminal(lambda: subprocess.call(command), in_executor=True)
    finally:
        signal.signal(signal.SIGINT, handler)
