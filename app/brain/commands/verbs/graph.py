"""Sends a picture of a note and its neighbours."""

from brain.commands.base import Command, Group, Reply
from brain.commands.outgoing_files import new_file
from brain.home import Home
from brain.store.requests import Request
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    from brain.memory.graph import Graph, NoSuchNote
    from brain.memory.picture import image

    i18n, name, now = home.i18n, request.argument.strip(), home.clock.now()
    if not name:
        return Reply(i18n.gettext("Name a note, as in /graph Dana"))
    graph = Graph.of(home.index)
    try:
        path = graph.find(name)
    except NoSuchNote:
        return Reply(i18n.gettext("No note is called {name}.", name=code(name[:200])))
    file = new_file(home, request, "graph.png")
    file.write_bytes(image.neighbourhood(home.index, graph, path, now))
    count = len(image.neighbours(graph, path))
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
