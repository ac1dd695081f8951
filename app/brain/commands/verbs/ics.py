"""Handles the button that sends an appointment as an `.ics` file, for the owner's own calendar."""

from brain.commands.base import Command, Reply
from brain.commands.outgoing_files import new_file
from brain.home import Home
from brain.schedule.task_finder import REFERENCE
from brain.store.requests import Request
from brain.vault.names import safe_name


def run(home: Home, request: Request) -> Reply:
    from brain.agenda import appointments

    i18n = home.i18n
    home.index.watch()
    found = home.task_finder.find(request.argument.lower())
    if not (found and found.task.at):
        return Reply(i18n.gettext("That appointment has changed or gone. /today has the new one."))
    title = appointments.title(found.task)
    file = new_file(home, request, safe_name(f"{title[:40].strip() or 'event'}.ics"))
    file.write_bytes(appointments.as_ics(found.task, home.clock).encode())
    return Reply(i18n.gettext("Open this file to add it to your calendar."), file=str(file))


COMMAND = Command(run, button_only=True, takes=REFERENCE)
