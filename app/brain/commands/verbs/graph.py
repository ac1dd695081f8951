"""Sends a picture of a note and its neighbours."""

from brain.commands.base import Command, Group, Reply
from brain.commands.outgoing_files import new_file
from brain.home import Home
from brain.store.requests import Request
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    from brain.memory import links
    from brain.memory.graph import NoSuchNote
    from brain.memory.picture import image

    i18n, name, now = home.i18n, request.argument.strip(), home.clock.now()
    if not name:
        return Reply(i18n.gettext("Name a note, as in /graph Dana"))
    try:
        path = links.find(home.index, name)
    except NoSuchNote:
        return Reply(i18n.gettext("No note is called {name}.", name=code(name[:200])))
    file, neighbours = new_file(home, request, "graph.png"), links.neighbours(home.index, path)
    file.write_bytes(image.neighbourhood(home.index, path, neighbours, now))
    count = len(neighbours)
    caption = i18n.ngettext(
        "{name}: {count} linked note", "{name}: {count} linked notes", count, name=path
    )
    return Reply(caption, file=str(file))


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Picture a note and its neighbours"),
    takes=".*",
    group=Group.NOTES,
)
