"""Handles the Snooze buttons under a reminder."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    number, _, length = request.argument.lower().partition(" ")
    with home.store.transaction():
        if reminder := home.reminders.take_press(request.address, int(number), "snoozed"):
            again = home.reminders.snooze(reminder, length, home.clock.now())
            return Reply(f"💤 {home.job_text.line(again)}", spent=True)
    return Reply(toast=home.i18n.gettext("This button is no longer valid."), spent=True)


COMMAND = Command(run, button_only=True, takes=r"\d{1,9} (15m|1h|tomorrow)")
