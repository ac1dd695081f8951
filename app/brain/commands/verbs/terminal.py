"""Answers those of Claude Code's own commands that need a shell, such as /login."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    text = home.i18n.gettext(
        "That command needs a shell. Where I am installed, use `brain config` for settings, "
        "`brain login` to sign in, or `brain attach` for Claude Code's own screen."
    )
    return Reply(text)


COMMAND = Command(run)
