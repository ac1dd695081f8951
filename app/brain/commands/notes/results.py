"""Replies with a page of a search's hits."""

from brain.commands.base import Reply
from brain.home import Home
from brain.memory.search.hits import Hit
from brain.memory.search.query import Order
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import code, escaped
from brain.vault.reading.buttons import open_buttons
from brain.workspace import remarks
from brain.workspace.folders import Workspace
from brain.workspace.search import CodeHit, find

MAX_HITS, SNIPPET_MAX_CHARS = 6, 240


def page(home: Home, asked: Request, offset: int = 0, order: str = "") -> Reply:
    """Return the hits of a /search after the first `offset`. Its buttons name the request."""
    i18n = home.i18n
    home.index.watch()
    workspace, filters = Workspace(home.settings), {"sort": order}
    found = find(
        home.index, workspace, asked.argument, MAX_HITS, offset=offset, filters=filters, plain=True
    )
    parts = [*remarks.caveats(i18n, found, code), *map(_drawn, found.hits)]
    parts += remarks.counts(i18n, found)
    notes = found.notes
    if not (found.hits or notes.total):
        parts.append(i18n.gettext("Nothing found."))
    buttons = open_buttons(hit.path for hit in notes.hits)
    if notes.next_offset is not None:
        row = [Button(i18n.gettext("More"), f"hits {asked.id} {notes.next_offset} {order}".strip())]
        if notes.order is Order.BEST:
            row.append(Button(i18n.gettext("Newest first"), f"hits {asked.id} 0 {Order.NEWEST}"))
        buttons.append(row)
    return Reply("\n\n".join(parts), buttons)


def _drawn(hit: Hit | CodeHit) -> str:
    text = hit.snippet[:SNIPPET_MAX_CHARS] + ("…" if len(hit.snippet) > SNIPPET_MAX_CHARS else "")
    place = code(f"{hit.path} › {hit.heading}" if hit.heading else hit.path)
    text = code(text or " ") if isinstance(hit, CodeHit) else escaped(text)
    return f"{place}\n{'> ' if hit.quoted else ''}{text}" if text else place
