"""Handles the Remove button of /household. It asks once more before it shuts a person out."""

from brain.commands.base import Command, Reply, stale_button
from brain.home import Home
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import escaped


def run(home: Home, request: Request) -> Reply:
    i18n, owners = home.i18n, home.owners
    number, _, is_sure = request.argument.partition(" ")
    person = next((each for each in owners.people[1:] if each.id == int(number)), None)
    if not person or not owners.whose(request.address).is_admin:
        return stale_button(i18n)
    name = escaped(person.name)
    if is_sure:
        owners.remove(person)
        text = i18n.gettext("{name} is no longer let in. /invite lets them back.", name=name)
        return Reply(text, in_place=True)
    text = i18n.gettext(
        "Shut {name} out? Their notes stay, and you get their reminders.", name=name
    )
    remove = Button(i18n.gettext("Remove {name}", name=person.name), f"dismiss {number} sure")
    return Reply(text, [[remove, Button(i18n.gettext("Back"), "household")]], in_place=True)


COMMAND = Command(run, button_only=True, takes=r"\d{1,19}( sure)?")
