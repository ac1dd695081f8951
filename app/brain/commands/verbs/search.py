"""Searches notes and workspace code, without the model."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request
from brain.text import code
from brain.text.wikilinks import as_words
from brain.vault.reading.buttons import open_buttons
from brain.workspace.folders import Workspace

MAX_HITS, SNIPPET_MAX_CHARS = 6, 240


def run(home: Home, request: Request) -> Reply:
    from brain.workspace.search import CodeHit, find

    i18n = home.i18n
    if not request.argument.strip():
        return Reply(i18n.gettext("Say what to look for, as in /search dentist last week"))
    home.index.watch()
    found, lines = find(home.index, Workspace(home.settings), request.argument, MAX_HITS), []
    for hit in found.hits:
        text = (
            hit.snippet
            if len(hit.snippet) <= SNIPPET_MAX_CHARS
            else f"{hit.snippet[:SNIPPET_MAX_CHARS]}…"
        )
        place = code(f"{hit.path} › {hit.heading}" if hit.heading else hit.path)
        text = code(text or " ") if isinstance(hit, CodeHit) else as_words(text.lstrip("> "))
        lines.append(f"{place}\n{'> ' if hit.quoted else ''}{text}")
    lines = lines or [i18n.gettext("Nothing found.")]
    if not found.is_whole:
        lines.append(i18n.gettext("Part of the workspace could not be searched."))
    notes = (hit.path for hit in found.hits if not isinstance(hit, CodeHit))
    return Reply("\n\n".join(lines), open_buttons(notes))


COMMAND = Command(run, lambda i18n: i18n.gettext("Find notes, without the model"), takes=".*")
