"""Replies with a page of a note, with another file, or with a choice among several."""

import math
import posixpath
import re
from collections.abc import Sequence

from brain.commands.base import Reply
from brain.commands.lists import View
from brain.commands.notes.lookup import linking_to
from brain.errors import BrainError
from brain.home import Home
from brain.memory.graph import resolver_for
from brain.store.origin import Address
from brain.store.outbox import Button
from brain.text import clipped, code, escaped, one_line
from brain.text.encodings import readable
from brain.text.wikilinks import as_read
from brain.vault.markdown.links import links_in
from brain.vault.names import is_note, name_of
from brain.vault.reading.buttons import MAX_BUTTONS, open_buttons, reference
from brain.vault.reading.pages import pages_of
from brain.vault.reading.plain import plain_note
from brain.vault.tasks.read import checkboxes_in

LINE_MAX_CHARS = 160


def show(home: Home, to: Address, found: str, number: int = 1) -> Reply:
    """Return a note's page, counted from 1, or any other file whole."""
    i18n = home.i18n
    if not (path := home.vault.visible(found)):
        raise BrainError(i18n.gettext("{name} is no longer there.", name=code(found)))
    if not is_note(path):
        return _file(home, to, path)
    name = name_of(path)
    written = readable(home.vault.read_bytes(path) or b"")
    text = plain_note(i18n, written, home.vault.settings.tasks)
    # The name heads every page, so a heading that repeats it is left out.
    text = re.sub(rf"(?:\A|(?<=\n\n))# {re.escape(name)} *(?:\n|\Z)", "", text, count=1)
    pages = pages_of(text)
    number = min(max(number, 1), len(pages))
    place = [code(folder)] if (folder := posixpath.dirname(path)) else []
    if len(pages) > 1:
        place.append(i18n.gettext("page {number} of {count}", number=number, count=len(pages)))
    head = "\n".join([f"**{escaped(one_line(name))}**", " · ".join(place)]).strip()
    page = pages[number - 1]
    buttons = open_buttons(_links(home, path, page))
    if count := len(linking_to(home, path)):
        label = i18n.gettext("🔗 Linked from ({count})", count=count)
        buttons.append([Button(label, f"backlinks 1 {reference(path)}")])
    if checkboxes_in(written, home.vault.settings.tasks):
        buttons.append([View(path).button(i18n.gettext("☑️ Tick off"))])
    buttons += _page_buttons("page", path, number, len(pages))
    return Reply("\n\n".join([head, page.rstrip() or i18n.gettext("It is empty.")]), buttons)


def backlinks(home: Home, path: str, number: int) -> Reply:
    """Return a page of the notes that link to a note, each with the line that does."""
    i18n, rows = home.i18n, linking_to(home, path)
    count = max(math.ceil(len(rows) / MAX_BUTTONS), 1)
    number = min(max(number, 1), count)
    shown = rows[(number - 1) * MAX_BUTTONS :][:MAX_BUTTONS]
    title = i18n.gettext("🔗 Linked from ({count})", count=len(rows))
    parts = [f"**{escaped(one_line(name_of(path)))}**\n{title}"]
    for row in shown:
        line = row["property"] or as_read(row["text"]).lstrip("-*#> \t")
        parts.append(f"{code(name_of(row['path']))}\n{escaped(clipped(line, LINE_MAX_CHARS))}")
    buttons = open_buttons(row["path"] for row in shown)
    buttons += _page_buttons("backlinks", path, number, count)
    buttons.append([Button(i18n.gettext("Back to the note"), f"page 1 {reference(path)}")])
    return Reply("\n\n".join(parts), buttons, in_place=True)


def choice(home: Home, text: str, paths: Sequence[str]) -> Reply:
    """Return a list of files to pick from."""
    lines = [text, *map(code, paths[:MAX_BUTTONS])]
    if (more := len(paths) - MAX_BUTTONS) > 0:
        lines.append(home.i18n.gettext("… and {count} more. Give more of the name.", count=more))
    return Reply("\n".join(lines), open_buttons(paths[:MAX_BUTTONS]))


def _page_buttons(verb: str, path: str, number: int, count: int) -> list[list[Button]]:
    """Return the row that turns pages, if there are several. The newest is often on the last."""
    labels = {1: "« 1", count: f"{count} »", number - 1: f"‹ {number - 1}"}
    labels[number + 1] = f"{number + 1} ›"
    row = [
        Button(label, f"{verb} {page} {reference(path)}")
        for page, label in sorted(labels.items())
        if 1 <= page <= count and page != number
    ]
    return [row] if row else []


def _links(home: Home, path: str, page: str) -> list[str]:
    """Return the files that a page's links lead to, as far as a chat can open them."""
    if not (targets := [link.target for link in links_in(f"\n{page}") if link.wiki]):
        return []
    resolver = resolver_for(home.index, targets, refresh=True)
    found = (resolver.resolve(target, path) for target in targets)
    return [each for each in found if each and each != path and not _is_view(each)]


def _is_view(path: str) -> bool:
    return path.lower().endswith((".base", ".canvas"))


def _file(home: Home, to: Address, path: str) -> Reply:
    if not to.capabilities.takes_file((home.vault.root / path).stat().st_size):
        raise BrainError(
            home.i18n.gettext(
                "I cannot send {name}: it is empty, or over {limit} MB.",
                name=code(path),
                limit=to.capabilities.max_upload_mb,
            )
        )
    return Reply(path, file=path)
