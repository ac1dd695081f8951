"""Spells a rendered message in Discord's Markdown, and its buttons as components."""

import re
from collections.abc import Iterator
from itertools import chain

from telegramify_markdown import MessageEntity, utf16_len

from brain.channels.routing import Json
from brain.channels.splitting import Part, split
from brain.store.outbox import Buttons
from brain.text import one_line

# Discord's 2,000, less room for the mark on a possible repeat.
MAX_UNITS = 1900
# A part is first cut to this, which leaves room for the marks in most text.
PLAIN_UNITS = 1750
ROWS, ROW_BUTTONS, LABEL_MAX_CHARS = 5, 5, 80
SILENT = 1 << 12
_MARKS = {"bold": "**", "italic": "*", "underline": "__", "strikethrough": "~~", "spoiler": "||"}
_QUOTES = ("blockquote", "expandable_blockquote")
_CODE = ("pre", "code")
# An address takes no backslash. In `<>` it ends where we say, and gets no preview.
_SPECIAL = re.compile(
    r"(?P<address>https?://[^\s<>]*[^\s<>.,:;!?\"')\]])"
    r"|[\\*_~`|<>\[\]#]|^[ \t]*+(?:-|\d{1,9}+\.(?=\s))|@(?=everyone|here)",
    re.MULTILINE,
)
_EMPTY = "\u200b"  # It shows as nothing, and parts two marks that would be read as one.


def contents(part: Part) -> Iterator[str]:
    """Yield the text of a part, in as many messages as its marks make it need."""
    entities = [MessageEntity(**entity) for entity in part.entities]
    units = part.text.encode("utf-16-le")
    # Of two with the same extent, code must be the inner, and a quotation the outer.
    entities.sort(key=lambda e: (e.offset, -e.length, e.type in _CODE, e.type not in _QUOTES))
    content = _spelt(units, 0, len(units) // 2, entities).strip("\n")
    if utf16_len(content) <= MAX_UNITS:
        yield content
    elif len(part.text) < 20:  # Its links' addresses alone are too long.
        yield from chain.from_iterable(map(contents, split(part.unformatted(), [], PLAIN_UNITS)))
    else:
        # Two thirds of the text. `split` counts addresses too, so there is room for one on top.
        address = max((len(each.url.encode()) for each in entities if each.url), default=0)
        for piece in split(part.text, entities, len(units) // 3 + address):
            yield from contents(piece)


def escaped(text: str) -> str:
    """Return Markdown that shows this text as it is, and mentions nobody."""

    def escape(found: re.Match[str]) -> str:
        if found["address"]:
            return f"<{found[0]}>"
        return f"@{_EMPTY}" if found[0] == "@" else f"{found[0][:-1]}\\{found[0][-1]}"

    return _SPECIAL.sub(escape, text)


def _spelt(units: bytes, start: int, end: int, entities: list[MessageEntity]) -> str:
    """Return the text between two offsets. `entities` lie inside it, each outer one first."""
    pieces, rest = list[str](), entities
    while rest:
        outer, stop = rest[0], min(rest[0].offset + rest[0].length, end)
        inner = [each for each in rest[1:] if each.offset < stop]
        rest, begin = rest[1 + len(inner) :], max(outer.offset, start)
        pieces.append(escaped(_cut(units, start, begin)) or (_EMPTY if pieces else ""))
        plain = _cut(units, begin, stop)
        pieces.append(_styled(outer, plain, _spelt(units, begin, stop, inner)))
        start = stop
    return "".join([*pieces, escaped(_cut(units, start, end))])


def _cut(units: bytes, start: int, end: int) -> str:
    return units[2 * start : 2 * end].decode("utf-16-le", errors="ignore")


def _styled(entity: MessageEntity, plain: str, marked: str) -> str:
    if not plain.strip():
        return plain
    if entity.type in _CODE:
        code = re.sub("`(?=`)", f"`{_EMPTY}", plain)
        if entity.type == "pre":
            language = re.sub(r"[^\w+.-]", "", entity.language or "", flags=re.ASCII)[:20]
            return f"```{language}\n{code}\n```"
        return f"`` {code} ``" if "`" in code else f"`{code}`"
    if entity.type in _QUOTES:
        return re.sub(r"(?m)^(?!\Z)", "> ", marked)
    if entity.url:
        address = f"<{entity.url}>"
        if plain == entity.url:
            return address
        # Discord masks an address only with plain words.
        return f"[{plain}]({address})" if marked == one_line(plain) else f"{marked} {address}"
    mark = _MARKS.get(entity.type, "")
    before, words, after = marked.partition(marked.strip())
    return f"{before}{mark}{words}{mark}{after}"


def keyboards(buttons: Buttons) -> list[list[Json]]:
    """Return the components for one message or, if the buttons need it, for several."""
    rows = [list(row) for row in buttons if row]
    if len(rows) > ROWS or any(len(row) > ROW_BUTTONS for row in rows):
        every = list(chain.from_iterable(rows))
        width = min(-(-len(every) // ROWS), ROW_BUTTONS)
        rows = [every[at : at + width] for at in range(0, len(every), width)]
    components = [
        {
            "type": 1,
            "components": [
                # No two buttons of a message may have the same id.
                {"type": 2, "style": 2, "label": _label(label), "custom_id": f"{y}.{x} {command}"}
                for x, (label, command) in enumerate(row)
            ],
        }
        for y, row in enumerate(rows)
    ]
    return [components[at : at + ROWS] for at in range(0, len(components), ROWS)] or [[]]


def _label(text: str) -> str:
    return _cut(text.encode("utf-16-le", errors="replace"), 0, LABEL_MAX_CHARS).strip() or "…"


def command_of(press: Json) -> str:
    return str(press["custom_id"]).partition(" ")[2]
