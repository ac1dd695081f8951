"""Handles the Done button under a reminder."""

from brain.commands.base import Command, Reply, stale_button
from brain.commands.ticking import Ticking
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    number, toast = int(request.argument), home.i18n.gettext("Done.")
    reminder = home.reminders.delivered_to(request.address, number)
    task = reminder and (reminder.job.task or home.task_finder.of_reminder(reminder.job))
    if outcome := Ticking(home, request.address).finish(number):
        # Only a change to a note is worth a message.
        return outcome.reply(toast=toast, spent=True) if task else Reply(toast=toast, spent=True)
    return stale_button(home.i18n)


COMMAND = Command(run, button_only=True, takes=r"\d{1,9}")
