"""Turns Markdown into a chat app's messages, with no character lost on the way.

A message is plain text and the entities that style it, as Telegram takes them. A channel with
other markup spells them in that.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

import pyromark
from telegramify_markdown import MessageEntity, RenderConfig, convert, utf16_len

from brain.channels.splitting import MAX_UNITS, Part, split
from brain.store.outbox import Outgoing
from brain.text import code_spans
from brain.text.wikilinks import without_wikilinks

# The converter indents each line by its depth, and pads each cell to the widest of its column.
MAX_DEPTH, MAX_TABLE = 20, 2_000_000
CAPTION_MAX_CHARS = 900

# Where a backslash goes, so that the converter shows what it would drop or Telegram would refuse.
_ADDRESS = rb"https?://[\w-]++(?:\.[\w-]++)++(?::\d{1,5})?"
_AT_RISK = re.compile(
    rb"""(?P<safe>\\. | <%b(?=[/?\#>])[^\s<>|]{0,1000}+>)  # already escaped, or a plain link
    | < | \$ | \|(?=\|) | !(?=\[)                  # tags, formulas, spoilers, images
    # No link that Telegram can open:
    | (?<=\])\((?!%b(?=[/?\#)])(?:[^\s()]|\([^\s()]{0,99}+\)){0,1000}+\))
    | (?<=\[\])\(                                  # a link with no words
    | (?<=\]):                                     # a link definition
    """
    % (_ADDRESS, _ADDRESS),
    re.VERBOSE,
)
_NUMBER = re.compile(rb"\s*(\d+)")
_BAR = re.compile(rb"(?<!\\)\|(?=[ \t]*+\S)")
_STYLE = RenderConfig.isolated()
_STYLE.cite_expandable = False
_STYLE.markdown_symbol.task_uncompleted = "☐"
_STYLE.markdown_symbol.unordered_list_item = "•"
for _level in range(1, 7):
    setattr(_STYLE.markdown_symbol, f"heading_level_{_level}", "")


class _TooIntricate(Exception):
    pass


def parts_of(message: Outgoing, max_units: int = MAX_UNITS) -> list[Part]:
    """Return the messages in which a row of the outbox is sent. A file has one: its caption."""
    if message.file:
        return [Part(message.text[:CAPTION_MAX_CHARS], [])]
    return _parts(message.text, message.folded, message.details, max_units)


@lru_cache(1)  # Each part of a long reply asks again.
def _parts(text: str, folded: bool, details: str | None, max_units: int) -> list[Part]:
    if details:
        return render_with_details(text, details, max_units)
    return (render_folded if folded else render)(text, max_units)


def render(markdown: str, max_units: int = MAX_UNITS) -> list[Part]:
    """Turn Markdown into messages. What cannot be rendered whole is sent as it was written."""
    markdown = without_wikilinks(markdown)
    with suppress(_TooIntricate):
        text, entities = convert(_protected(markdown), latex_escape=False, config=_STYLE)
        hidden = (entity.url or entity.language or "" for entity in entities)
        if text.strip() and _letters(markdown) <= _letters("".join([text, *hidden])):
            return split(text, entities, max_units)
    return split(markdown, [], max_units)


def render_folded(text: str, max_units: int) -> list[Part]:
    return split(text, [MessageEntity("expandable_blockquote", 0, utf16_len(text))], max_units)


def render_with_details(markdown: str, details: str, max_units: int) -> list[Part]:
    """Render a message with plain text folded beneath it, in the same part where both fit."""
    *first, last = render(markdown, max_units)
    entities = [MessageEntity(**entity) for entity in last.entities]
    above = last.text.rstrip("\n") + "\n"
    entities.append(MessageEntity("expandable_blockquote", utf16_len(above), utf16_len(details)))
    return [*first, *split(above + details, entities, max_units)]


def _letters(text: str) -> Counter[str]:
    return Counter(re.sub(r"\[[xX]\\?\]|&#?\w+;|[\W\d_]", "", text))


def _protected(markdown: str) -> str:
    source = markdown.encode(errors="replace")
    pieces, done = [], 0
    for start, end in code_spans(source):
        pieces += [_AT_RISK.sub(_escape, source[done:start]), source[start:end]]
        done = end
    source = b"".join([*pieces, _AT_RISK.sub(_escape, source[done:])])
    places = [0, *sorted(set(_misread(source))), len(source)]
    return b"\\".join(source[start:end] for start, end in pairwise(places)).decode()


def _escape(match: re.Match[bytes]) -> bytes:
    return match["safe"] or b"\\" + match[0]


def _misread(source: bytes) -> Iterator[int]:
    """Find further places that need a backslash, which show only in the parsed structure."""
    lists: list[list[Any]] = []  # Of each that is open, its first number and its next.
    in_table, cell_end, widest, cells = False, 0, 0, 0
    options = pyromark.Options.ENABLE_TABLES
    for event, span in pyromark.events_with_range(source.decode(), options=options):
        start, end = span["start"], span["end"]
        match event:
            case {"Start": {"List": first}}:
                lists.append([first, first])
            case {"End": {"List": _}}:
                lists.pop()
            case {"Start": "Item"} if number := _NUMBER.match(source, start):
                # Jobs 3 and 7 would be shown as 3 and 4.
                if int(number[1]) in lists[-1]:
                    lists[-1][1] += 1
                else:
                    yield number.end()
            case {"Start": {"Table": _}} | {"End": "Table"}:
                in_table, widest, cells = not in_table, 0, 0
            case {"End": "TableCell"}:
                if end > start:
                    cell_end = end
                widest, cells = max(widest, end - start), cells + 1
            case {"End": "TableRow"}:
                # Cells that have no column would be dropped.
                yield from (bar.start() for bar in _BAR.finditer(source, cell_end, end))
            case {"Start": {"Link": _}} if in_table:
                yield start  # A table is fixed-width text, which cannot hide an address.
        if len(lists) > MAX_DEPTH or widest * cells > MAX_TABLE:
            raise _TooIntricate
