"""Reads what a Base selects by: the plain conditions that each of its rows must meet."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from brain.vault.markdown import frontmatter


class Place(Enum):
    PROPERTY = auto()
    TAG = auto()
    FOLDER = auto()


class Mark(NamedTuple):
    """What shows that a note is of some kind: a property's value, a tag or a folder."""

    place: Place
    value: str  # A link is written as one: `[[People]]`.
    key: str = ""
    is_list: bool = False


_TEXT = r"""["'](?P<text>[^"']+)["']"""
_KEY = r"""(?:list\()?(?:note\.|note\[["'])?(?P<key>[\w -]+?)(?:["']\])?\)?"""
_COMPARISON = r"(?: ?== ?|(?P<list>\.contains(?:Any|All)?)\()"
_VALUE = rf"(?P<link>link\()?{_TEXT}(?(link)[^)]*\))"
_CONDITIONS = {
    Place.TAG: rf"file\.(?:hasTag|tags\.contains(?:Any)?)\({_TEXT}.*\)",
    Place.FOLDER: rf"file\.(?:inFolder\(|folder ?== ?|(?:folder|path)\.startsWith\(){_TEXT}\)?",
    Place.PROPERTY: rf"{_KEY}{_COMPARISON}{_VALUE}(?(list)[^&|]*\))",
}


def marks_in(base: str) -> list[Mark]:
    """Return the conditions of the whole Base or, if it has none, of its first view."""
    found = frontmatter.readable_properties(f"---\n{base.removeprefix('---')}\n---\n")
    views = found.get("views")
    first = views[0] if isinstance(views, list) and views and isinstance(views[0], dict) else {}
    return list(_marks(found.get("filters"))) or list(_marks(first.get("filters")))


def _marks(filters: object) -> Iterator[Mark]:
    match filters:
        case {"and": list(parts)}:
            for part in parts:
                yield from _marks(part)
        case {"or": [first, *_]}:  # To meet one of them is enough.
            yield from _marks(first)
        case str() if len(filters) < 500:
            for condition in filters.partition("||")[0].split("&&"):
                yield from _mark(condition.strip())


def _mark(condition: str) -> Iterator[Mark]:
    for place, pattern in _CONDITIONS.items():
        if found := re.fullmatch(pattern, condition):
            parts, text = found.groupdict(), found["text"]
            if place is Place.TAG or parts.get("key") == "tags":
                yield Mark(Place.TAG, text.removeprefix("#"))
            elif place is Place.FOLDER:
                yield Mark(place, text.strip("/"))
            else:
                value = f"[[{text}]]" if parts["link"] else text
                yield Mark(place, value, parts["key"], bool(parts["list"]))
            return
