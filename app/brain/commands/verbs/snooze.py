"""The Snooze buttons under a reminder."""

import time

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.schedule import describe, reminders
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    number, _, length = request.argument.partition(" ")
    with home.store.transaction():
        if reminder := reminders.take_press(home, request.origin, number, "snoozed"):
            again = reminders.snooze(home, reminder, length, time.time())
            return Reply(f"💤 {describe.line(home, again)}", spent=True)
    return Reply(toast=home.i18n.gettext("This button is no longer valid."), spent=True)


COMMAND = Command(run, button_only=True)
