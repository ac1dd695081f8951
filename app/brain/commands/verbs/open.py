"""Handles a button that opens a note, as a new message."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    from brain.commands.notes import lookup, showing
    from brain.vault.names import name_of

    i18n = home.i18n
    home.index.watch()
    number, reference = request.argument.split(" ", 1)
    if not (target := lookup.target_of(home, reference)):
        return Reply(i18n.gettext("There is no such note any more."))
    found, name = lookup.linked(home, target), code(name_of(target))
    if len(found) == 1:
        return showing.show(home, request.address, found[0], int(number))
    if found:
        return showing.choice(home, i18n.gettext("Several notes fit {name}:", name=name), found)
    if others := lookup.namesakes(home, target):
        text = i18n.gettext("That note has been moved or removed. With the same name:")
        return showing.choice(home, text, others)
    return Reply(i18n.gettext("No note is called {name}.", name=name))


COMMAND = Command(run, button_only=True, takes=r"\d{1,5} .+")
