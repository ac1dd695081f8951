"""Handles the buttons under a search: more hits, and the newest first."""

from brain.commands.base import Command, Reply, stale_button
from brain.home import Home
from brain.store.requests import Request, Requests


def run(home: Home, request: Request) -> Reply:
    from brain.commands.notes.results import page

    number, offset, *order = request.argument.split()
    asked = Requests(home.store).numbered(int(number))
    if not asked or (asked.name, asked.address) != ("search", request.address):
        return stale_button(home.i18n)
    return page(home, asked, int(offset), *order)


COMMAND = Command(run, button_only=True, takes=r"\d{1,9} \d{1,9}( newest)?")
