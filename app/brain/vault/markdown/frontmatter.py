"""Reads a note's properties as Obsidian does, and changes them by splicing lines.

YAML is imported late: it is slow to load, and adding an entry or searching never needs it.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from brain.errors import Translatable
from brain.vault.errors import InvalidFrontmatter

_BLOCK = re.compile(r"\A\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)


def split(note: str) -> tuple[str, str]:
    """Return the YAML between the two `---` lines, and the body after them."""
    block = _BLOCK.match(note)
    return (block[1], note[block.end() :]) if block else ("", note.removeprefix("\ufeff"))


def properties(note: str) -> dict[str, Any]:
    if not (source := split(note)[0]):
        return {}
    from brain.vault.markdown import obsidian_yaml

    return obsidian_yaml.load(source)


def readable_properties(note: str) -> dict[str, Any]:
    """Return the properties, or none if they are invalid."""
    try:
        return properties(note)
    except InvalidFrontmatter:
        return {}


def newline_of(note: str) -> str:
    return "\r\n" if note.endswith("\r", 0, max(note.find("\n"), 0)) else "\n"


def with_properties(note: str, changes: Mapping[str, Any]) -> str:
    """Set properties, or remove those given as None. Every other byte stays as it is."""
    from brain.vault.markdown import obsidian_yaml

    present, is_written_as = properties(note), obsidian_yaml.is_written_as
    changes = {
        name: value
        for name, value in changes.items()
        if (name in present if value is None else not is_written_as(present.get(name), value))
    }
    if not changes:
        return note
    changed = _splice(note, changes)
    obsidian_yaml.check_size(split(changed)[0])
    wanted = {n: v for n, v in (present | changes).items() if v is not None or n not in changes}
    with suppress(InvalidFrontmatter):
        if properties(changed) == wanted:
            return changed
    names = ", ".join(changes)
    raise InvalidFrontmatter(
        Translatable("Cannot set {names} without disturbing other properties.", names=names)
    )


def _splice(note: str, changes: Mapping[str, Any]) -> str:
    from brain.vault.markdown import obsidian_yaml

    newline = newline_of(note)
    if not (block := _BLOCK.match(note)):
        start = int(note.startswith("\ufeff"))
        return _splice(f"{note[:start]}---{newline}---{newline}{note[start:]}", changes)
    source, spans = block[1], obsidian_yaml.spans_of(block[1])
    places = {name: spans.get(name, (len(source), len(source), "")) for name in changes}
    pieces, done = [], 0
    for name in sorted(places, key=places.__getitem__):
        start, end, comment = places[name]
        lines = "" if changes[name] is None else obsidian_yaml.dump({name: changes[name]})
        lines = lines.replace("\n", f"{comment}\n", 1)
        pieces += [source[done:start], lines.replace("\n", newline)]
        done = end
    return "".join([note[: block.start(1)], *pieces, source[done:], note[block.end(1) :]])
