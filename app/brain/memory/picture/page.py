"""Draws the graph for a browser: in the web app, or as one HTML file that needs no network."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Row
from string import Template

from brain.locales import Translator
from brain.memory import usage
from brain.memory.graph import WRITTEN
from brain.memory.index.columns import NoteKind
from brain.memory.index.database import Index
from brain.memory.picture.layout import layout
from brain.vault.schema import DAILY

HERE = Path(__file__).parent
MAX_GROUPS, MAX_AROUND, ABOUT_MAX_CHARS = 9, 150, 200  # `page.css` has a colour for each group.
_NOTES = (
    f"SELECT {usage.COLUMNS}, kind, folder, plain_type, description FROM notes"
    f" WHERE +kind IN ({', '.join(repr(str(kind)) for kind in WRITTEN)})"
)
_AMONG = "path IN (SELECT value FROM json_each(?))"


def page(index: Index, i18n: Translator) -> str:
    index.refresh()
    return Template((HERE / "page.html").read_text("utf-8")).substitute(
        language=i18n.language,
        data=data(index, i18n),
        style=(HERE / "page.css").read_text("utf-8"),
        script=(HERE / "page.js").read_text("utf-8"),
    )


def data(index: Index, i18n: Translator, around: str = "", most: int = MAX_AROUND) -> str:
    """Return the JSON that `page.js` draws: all notes, or one and the `most` that are nearest."""
    notes, pairs, left_out = _around(index, around, most) if around else _all(index)
    places = {note["path"]: place for place, note in enumerate(notes)}
    ends = ((places[a], places[b]) for a, b in pairs if a != b and a in places and b in places)
    edges = sorted({(min(pair), max(pair)) for pair in ends})
    ranks = usage.ranks(index.store, index.vault, notes, index.clock.now())
    types = [n["plain_type"] or (DAILY if n["kind"] == NoteKind.DATED else "") for n in notes]
    other = i18n.gettext("other")
    colourings = [
        _colouring(i18n.gettext("Type"), types, other),
        _colouring(i18n.gettext("Folder"), _folders([note["folder"] for note in notes]), other),
        _colouring(i18n.gettext("Use"), [str(ranks[path].tier) for path in places], other),
    ]
    if sum(bool(note["plain_type"]) for note in notes) * 2 < len(notes) - types.count(DAILY):
        colourings[:2] = colourings[1::-1]
    points = layout(len(notes), edges, [0] * len(notes) if around else colourings[0][2])
    found = {
        "vault": index.vault.root.name,
        "notes": [
            (note["path"], note["description"][:ABOUT_MAX_CHARS], *point)
            for note, point in zip(notes, points, strict=True)
        ],
        "edges": edges,
        "centre": places.get(around),
        "colourings": colourings,
        "words": _words(i18n, len(notes), len(edges), left_out),
    }
    # `<` is escaped, so that a note's name cannot close the script element.
    return json.dumps(found, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


def _all(index: Index) -> tuple[list[Row], list[Row], int]:
    links = index.rows("SELECT path, target FROM links WHERE +target NOT NULL", refresh=False)
    return index.rows(f"{_NOTES} ORDER BY path", refresh=False), links, 0


def _around(index: Index, path: str, most: int) -> tuple[list[Row], list[Row], int]:
    """Return a note and those that it is linked with, the links among them, and how many more."""
    near = index.rows(
        f"{_NOTES} AND path IN (SELECT ?1 UNION SELECT target FROM links WHERE path = ?1"
        " UNION SELECT path FROM links WHERE target = ?1)"
        " ORDER BY path != ?1, kind = ?2, modified DESC, path",
        *(path, NoteKind.DATED),
        refresh=False,
    )
    notes = near[: most + 1]
    paths = json.dumps([note["path"] for note in notes])
    links = index.rows(f"SELECT path, target FROM links WHERE {_AMONG}", paths, refresh=False)
    return notes, links, len(near) - len(notes)


def _folders(folders: Sequence[str]) -> list[str]:
    """Return each note's top folder, or the next one down where that holds over a third of all."""
    groups = [folder.partition("/")[0] for folder in folders]
    for depth in (2, 3):
        sizes = Counter(groups)
        groups = [
            "/".join(folder.split("/")[:depth]) if sizes[group] * 3 > len(groups) else group
            for folder, group in zip(folders, groups, strict=True)
        ]
    return groups


def _colouring(title: str, groups: Sequence[str], other: str) -> tuple[str, list[str], list[int]]:
    """Return a title, the names of the groups, and each note's group. The first is all the rest."""
    names = [name for name, _ in Counter(filter(None, groups)).most_common(MAX_GROUPS)]
    numbers = {name: number for number, name in enumerate(names, 1)}
    return title, [other, *names], [numbers.get(group, 0) for group in groups]


def _words(i18n: Translator, notes: int, links: int, left_out: int) -> dict[str, str]:
    total = i18n.gettext("Notes: {notes}. Links: {links}.", notes=notes, links=links)
    more = i18n.gettext("… and {count} more", count=left_out) if left_out else ""
    return {
        "total": f"{total} {more}".strip(),
        "find": i18n.gettext("Find a note"),
        "found": i18n.gettext("Found: {count}", count="#"),
        "linked": i18n.gettext("Linked notes: {count}", count="#"),
        "more": i18n.gettext("… and {count} more", count="#"),
        "colour": i18n.gettext("Colour by"),
        "in": i18n.gettext("Zoom in"),
        "out": i18n.gettext("Zoom out"),
    }
