"""Handles the Done button under a reminder."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    if home.reminders.take_press(request.address, int(request.argument), "done"):
        return Reply(toast=home.i18n.gettext("Done."), spent=True)
    return Reply(toast=home.i18n.gettext("This button is no longer valid."), spent=True)


COMMAND = Command(run, button_only=True, takes=r"\d{1,9}")
