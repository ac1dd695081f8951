from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    text = home.words.gettext(
        "That command needs Claude Code's own terminal, so I cannot run it from here. "
        "Use `brain attach` where I am installed, or `brain login` to sign in."
    )
    return Reply(text)


COMMAND = Command(run)
