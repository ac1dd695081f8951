"""Has the nightly pass run now."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.routines.nightly.state import NIGHTLY
from brain.schedule.runs import BELL
from brain.store import requests
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    store, key = home.store, f"{request.key}:{NIGHTLY}"
    with store.transaction():
        if not requests.known(store, key):
            requests.add(store, key, request.origin, request.message_id, NIGHTLY, "", NIGHTLY)
        store.ring(BELL)
    return Reply(home.i18n.gettext("I am going through the day. The report will follow."))


COMMAND = Command(run, lambda i18n: i18n.gettext("Run the nightly pass now"), takes_no_text=True)
