"""Shows the agenda: `/today`, `/today 7`, `/today tomorrow` or `/today overdue`."""

from datetime import timedelta

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    from brain.agenda.drawing import TOMORROW, Page, draw

    what, _, skip = request.argument.lower().partition(" from ")
    page = Page(what or "1", int(skip or 0))
    first = home.clock.today() + timedelta(1 if page.what == TOMORROW else 0)
    days = int(page.what) if page.what.isdecimal() else 1
    home.index.watch()
    agenda = home.agendas.gather(first, days, max_overdue=page.max_overdue)
    return Reply(*draw(agenda, home.i18n, page), in_place=True)


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Events, reminders and tasks of the day"),
    takes=r"([1-9]\d?|tomorrow|overdue)( from \d{1,6})?",
)
