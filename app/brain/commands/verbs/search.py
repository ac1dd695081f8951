"""Searches notes and workspace code, without the model."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    from brain.commands.notes.results import page

    if not request.argument.strip():
        return Reply(home.i18n.gettext("Say what to look for, as in /search dentist last week"))
    return page(home, request)


COMMAND = Command(run, lambda i18n: i18n.gettext("Find notes, without the model"), takes=".*")
