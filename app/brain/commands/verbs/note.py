"""Shows a note by its name, alias or path. With no name, it lists those that changed last."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import clipped, code


def run(home: Home, request: Request) -> Reply:
    from brain.commands.notes import lookup, showing
    from brain.vault.reading.buttons import MAX_BUTTONS, MAX_REFERENCE_BYTES, open_buttons

    i18n, name = home.i18n, request.argument.strip()
    home.index.watch()
    if not name:
        text = i18n.gettext("Name a note, as in /note Dana, or open one that changed lately.")
        return Reply(text, open_buttons(lookup.recent(home, MAX_BUTTONS)))
    found, shown = lookup.typed(home, name), code(clipped(name, 200))
    if len(found) == 1:
        return showing.show(home, request.address, found[0])
    if found:
        return showing.choice(home, i18n.gettext("Several notes fit {name}:", name=shown), found)
    buttons = [Button(i18n.gettext("Save it as a message"), f"keep {request.id}")]
    if len(name.encode()) <= MAX_REFERENCE_BYTES:
        buttons.insert(0, Button(i18n.gettext("Search for it"), f"search {name}"))
    return Reply(i18n.gettext("No note is called {name}.", name=shown), [buttons])


# Several lines are no name, so they are saved as a message.
COMMAND = Command(run, lambda i18n: i18n.gettext("Read a note"), takes=r"[^\n]{1,300}")
