"""Starts the nightly pass now."""

from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store import Bell
from brain.store.requests import Request, Requests


def run(home: Home, request: Request) -> Reply:
    requests, key = Requests(home.store), f"{request.key}:nightly"
    with home.store.transaction():
        if not requests.find(key):
            requests.add(key, request.address, request.message_id, "nightly", "", Bell.NIGHTLY)
        home.store.ring(Bell.SCHEDULER)
    return Reply(home.i18n.gettext("I am going through the day. The report will follow."))


COMMAND = Command(run, lambda i18n: i18n.gettext("Run the nightly pass now"), group=Group.NOTES)
