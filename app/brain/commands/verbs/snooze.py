"""Handles the Snooze buttons under a reminder."""

from brain.commands.base import Command, Reply, stale_button
from brain.commands.ticking import Ticking
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    number, _, length = request.argument.lower().partition(" ")
    if outcome := Ticking(home, request.address).snooze(int(number), length):
        return outcome.reply(spent=True)
    return stale_button(home.i18n)


COMMAND = Command(run, button_only=True, takes=r"\d{1,9} (15m|1h|tomorrow)")
