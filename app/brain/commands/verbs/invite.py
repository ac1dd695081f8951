"""Gives the admin a one-time code that lets another person in."""

from contextlib import suppress

from brain import bot_api
from brain.commands.base import Command, Reply
from brain.errors import BrainError
from brain.home import Home
from brain.owners.codes import INVITATION_HOURS
from brain.store.requests import Request
from brain.text import code, escaped


def run(home: Home, request: Request) -> Reply:
    i18n, owners = home.i18n, home.owners
    if not owners.whose(request.address).is_admin:
        name = escaped(owners.people[0].name)
        return Reply(i18n.gettext("Only {name} can invite people.", name=name))
    if not owners.allowed:
        return Reply(i18n.gettext("Set up a chat app first, so that they have somewhere to write."))
    secret = owners.invite(request.argument)
    paragraphs = [
        i18n.gettext(
            "Pass this on. It works once, within {hours} hours. Whoever uses it can read and "
            "change **all your notes**.",
            hours=INVITATION_HOURS,
        ),
        i18n.gettext("They send me this message: {message}", message=code(f"/start {secret}")),
    ]
    with suppress(BrainError):
        link = f"<{bot_api.start_link(home.settings, secret)}>"
        paragraphs.append(i18n.gettext("Or they open {link}", link=link))
    return Reply("\n\n".join(paragraphs))


COMMAND = Command(run, takes=r"\S+")
