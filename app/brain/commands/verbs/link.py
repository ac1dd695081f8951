"""Gives a one-time code that joins an account on another channel to whoever asks."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.owners.codes import PAIRING_MINUTES
from brain.store.requests import Request
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    secret = home.owners.new_link_code(home.owners.whose(request.address))
    text = home.i18n.gettext(
        "Within {minutes} minutes, send me this from your own account in the other chat app: "
        "{message}",
        minutes=PAIRING_MINUTES,
        message=code(f"/start {secret}"),
    )
    return Reply(text)


COMMAND = Command(run)
