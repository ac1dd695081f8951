"""Converts a `.vcf` file to Markdown, with a section for each contact."""

import re
from collections.abc import Iterator

import vobject
from vobject.base import Component, ContentLine
from vobject.vcard import splitFields

from brain.readers.formats import FileText, Source
from brain.text import escaped, one_line

_LABELS = {"ADR": "Address", "BDAY": "Birthday", "N": "Name", "ORG": "Company", "TEL": "Phone"}
_FOR_PROGRAMS = {"VERSION", "PRODID", "UID", "REV", "FN", "X-ABUID", "X-ABLABEL"}
_MEDIA = {"PHOTO", "LOGO", "SOUND", "KEY"}


def read(source: Source) -> FileText:
    # Spaces before a fold belong to the value. Others at the end of a line would spoil a keyword.
    text = re.sub(r"(?<![ \t])[ \t]+\n(?![ \t])", "\n", re.sub(r"\r\n?", "\n", source.text))
    cards = vobject.readComponents(text.strip(), transform=False, allowQP=True)
    return FileText.unpaged("\n\n".join("\n".join(_section(card)) for card in cards))


def _section(card: Component) -> Iterator[str]:
    yield f"## {escaped(one_line(card.getChildValue('fn', ''))) or 'Contact'}\n"
    # Apple gives an item's label on a line of its own, in the same group.
    labels = {line.group: line.value.strip("_$!<>") for line in card.contents.get("x-ablabel", [])}
    for line in card.lines():
        if line.name not in _FOR_PROGRAMS and (value := _value(line)):
            kinds = [*line.params.get("TYPE", []), *line.singletonparams, labels.get(line.group)]
            kind = ", ".join(each.lower() for each in kinds if each)
            label = _LABELS.get(line.name, line.name.removeprefix("X-").capitalize())
            yield "- " + escaped(f"{label} ({kind}): {value}" if kind else f"{label}: {value}")


def _value(line: ContentLine) -> str:
    if line.name in _MEDIA or isinstance(line.value, bytes):
        return "(not included)"
    parts = [line.value]
    if line.name in ("ADR", "N", "ORG"):
        parts = splitFields(line.value)
    return one_line(", ".join(filter(None, map(_joined, parts))))


def _joined(part: str | list[str]) -> str:
    return part if isinstance(part, str) else ", ".join(part)
