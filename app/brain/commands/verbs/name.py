"""Changes the name by which entries, tasks and reminders know a person."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request
from brain.text import escaped


def run(home: Home, request: Request) -> Reply:
    owners = home.owners
    if request.argument:
        owners.rename(owners.whose(request.address), request.argument)
    name = escaped(owners.whose(request.address).name)
    return Reply(home.i18n.gettext("I call you {name}.", name=name))


COMMAND = Command(run, takes=r"\S+")
