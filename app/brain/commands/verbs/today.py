"""Shows the agenda: `/today`, `/today 7`, `/today tomorrow`, `/today overdue` or `/today DATE`.

Its buttons add an action to those words, as in `today 7 from 20 tick SUBJECT`.
"""

import re

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request

PAGE = r"(2\d{3}-\d\d-\d\d|[1-9]\d?|tomorrow|overdue)(?: from (\d{1,6}))?"
_TAKES = rf"{PAGE}(?: (tick|later|undo) (\w{{1,29}}))?"


def run(home: Home, request: Request) -> Reply:
    from brain.agenda.drawing import Page
    from brain.commands.today_message import TodayMessage

    what, skip, action, subject = re.findall(_TAKES, request.argument.lower() or "1")[0]
    return TodayMessage(home, request).reply(Page(what, int(skip or 0)), action, subject)


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Events, reminders and tasks of the day"),
    takes=_TAKES,
    once=".+ later .+",
)
