"""Handles the button that lists the notes which link to a note, in place of its page."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    from brain.commands.notes import lookup, showing

    number, reference = request.argument.split(" ", 1)
    if len(found := lookup.linked(home, lookup.target_of(home, reference))) != 1:
        return Reply(toast=home.i18n.gettext("There is no such note any more."))
    return showing.backlinks(home, found[0], int(number))


COMMAND = Command(run, button_only=True, takes=r"\d{1,5} .+")
