"""Handles the Undo button of a reminder that was done or snoozed."""

from brain.commands.base import Command, Reply
from brain.commands.ticking import Ticking
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    number, changeset = request.argument.split()
    return Ticking(home, request.address).reopen(int(number), changeset)


COMMAND = Command(run, button_only=True, takes=r"\d{1,9} task:\S+")
