"""Finds Dataview's inline fields: `key:: value` on a line, `[key:: value]` or `(key:: value)`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LINK = r"\[\[[^\[\]\n]++\]\]"
_KEY = r"[^\[\]():\n\x00]{1,100}+"
# A value may hold brackets of its own kind, such as a link's.
_ENCLOSED = re.compile(
    rf"(?<!\[)\[({_KEY})::((?:[^\[\]\n]++|{_LINK}|\[[^\[\]\n]*+\])*+)\]"
    rf"|\(({_KEY})::((?:[^()\n]++|\([^()\n]*+\))*+)\)"
)
# A list's mark, a quotation's or emphasis may stand around the key.
_WHOLE_LINE = re.compile(r"(?:\s*+\d+[.)] )?[^\w\x00]*+(\w[\w /-]{0,100}+)[*_~]*+::(.*)")
_HAS_FIELD = re.compile(r"^.*?::.*", re.MULTILINE)
_NUMBER = r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,18})?"
_ITEM = rf'{_LINK}|"[^"]*+"|\d{{4}}-\d\d-\d\d|#[\w/-]++|{_NUMBER}'
# `1, 2` is a list, but `1,200` and `12,40` are amounts.
_LIST = re.compile(rf"(?:{_ITEM})(?:(?:, +|,(?!\d))(?:{_ITEM}))*+,?")

Value = str | int | float


class Field(NamedTuple):
    start: int
    key: str  # As Dataview spells it: `**Due Date**` is `due-date`.
    values: list[Value]


def fields_in(body: str, masked: str) -> Iterator[Field]:
    """Yield the fields outside code. `masked` is `prose(body)`."""
    if "::" not in masked:
        return
    for line in _HAS_FIELD.finditer(masked):
        found = list(_ENCLOSED.finditer(masked, *line.span()))
        if not found and (whole := _WHOLE_LINE.match(masked, *line.span())):
            found = [whole]
        for match in found:
            last = match.lastindex or 2
            key = "-".join(re.sub(r"[*~=]", "", match[last - 1]).strip(" _").lower().split())
            # A line of code is blanked with its line break, so the match may run past that.
            text = body[slice(*match.span(last))].partition("\n")[0].strip()
            if key and text:
                yield Field(match.start(), key, _values(text))


def _values(text: str) -> list[Value]:
    return [*map(_value, re.findall(_ITEM, text) if _LIST.fullmatch(text) else [text])]


def _value(text: str) -> Value:
    if re.fullmatch(_NUMBER, text):
        return float(text) if "." in text else int(text)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return text[1:-1] if re.fullmatch('"[^"]*"', text) else text
