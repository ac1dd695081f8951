"""Turns a text and its entities into Markdown. What the owner typed as Markdown stays as it is."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import accumulate
from typing import NamedTuple

import pyromark

from brain.channels.routing import Json
from brain.text import code_span, fenced, link, quoted

QUOTES = ("blockquote", "expandable_blockquote")
# Control characters, which Telegram lets into no text, stand for these until `settled`.
_EMPHASIS = {"italic": ("*", "em"), "bold": ("**", "strong"), "strikethrough": ("~~", "del")}
_AS_MARKS = dict(enumerate(mark for mark, _ in _EMPHASIS.values() for _ in range(2)))
_AS_TAGS = dict(enumerate(f"<{end}{tag}>" for _, tag in _EMPHASIS.values() for end in ("", "/")))
_LINK = "\x06"
_MARKS = {
    **{style: (chr(2 * n), chr(2 * n + 1)) for n, style in enumerate(_EMPHASIS)},
    "underline": ("<u>", "</u>"),
    "marked": ("==", "=="),
    "subscript": ("<sub>", "</sub>"),
    "superscript": ("<sup>", "</sup>"),
}
_BLOCKS = ("pre", *QUOTES)
# Of two that cover the same text, the earlier goes around the later. Nothing goes inside code.
_NESTING = (*QUOTES, "pre", "text_link", *_MARKS, "date_time", "code")
_LINE_WITHOUT_MARGINS = re.compile(r"\S(?:[^\n]*\S)?")


class _Span(NamedTuple):
    start: int
    end: int
    entity: Json


def to_markdown(text: str, entities: Sequence[Json]) -> str:
    spans = [span for span in _spans(text, entities) if span.entity["type"] in _NESTING]
    spans.sort(key=lambda span: (span.start, -span.end, _NESTING.index(span.entity["type"])))
    return finish_styles(_render(without_markers(text), 0, len(text), spans))


def linked_urls(text: str, entities: Sequence[Json]) -> list[str]:
    return [
        entity.get("url") or text[start:end]
        for start, end, entity in _spans(text, entities)
        if entity["type"] in ("url", "text_link")
    ]


def without_markers(text: str) -> str:
    """Blank out the control characters that `styled` uses as markers."""
    return re.sub("[\x00-\x06]", " ", text)


def styled(text: str, style: Json) -> str:
    """Apply an inline style, which in Markdown can neither cross a line nor end in a space."""

    def each_line(found: re.Match[str]) -> str:
        if style["type"] == "code":
            return code_span(found[0])
        if style.get("url"):
            return _LINK + link(found[0], style["url"])
        before, after = _MARKS.get(style["type"], ("", ""))
        return before + found[0] + after

    if style["type"] == "date_time":
        return f"{text} ({datetime.fromtimestamp(style['unix_time'], UTC):%Y-%m-%d %H:%M} UTC)"
    return _LINE_WITHOUT_MARGINS.sub(each_line, text)


def finish_styles(text: str) -> str:
    """Finish `styled` text. Where Markdown would misread its marks, as in `**a:**b`, use tags."""

    def each_line(line: str) -> str:
        marked, tagged = line.translate(_AS_MARKS), line.translate(_AS_TAGS)
        return marked if marked == tagged or _html(marked) == _html(tagged) else tagged

    # A backslash would escape the mark after it, and a `!` would make an image of a link.
    text = re.sub(r"(?<!\\)(\\++)(?=[\x00-\x06])", r"\1\1", text).replace(f"!{_LINK}", "! ")
    return "\n".join(map(each_line, text.replace(_LINK, "").split("\n")))


def _html(line: str) -> str:
    html = pyromark.html(f"a {line}", options=pyromark.Options.ENABLE_STRIKETHROUGH)
    return html.replace("<strong><em>", "<em><strong>").replace("</em></strong>", "</strong></em>")


def _spans(text: str, entities: Sequence[Json]) -> list[_Span]:
    if not entities:
        return []
    # Telegram counts in UTF-16 units.
    units = list(accumulate((1 + (letter > "\uffff") for letter in text), initial=0))

    def index(unit: int) -> int:
        return min(bisect_left(units, unit), len(text))

    return [_Span(index(e["offset"]), index(e["offset"] + e["length"]), e) for e in entities]


def _render(text: str, start: int, end: int, spans: list[_Span]) -> str:
    result = ""
    while spans:
        span, *spans = spans
        begin, stop, kind = max(span.start, start), min(span.end, end), span.entity["type"]
        if begin >= stop:
            continue
        result += text[start:begin]
        inner = [other for other in spans if other.start < stop and kind not in ("code", "pre")]
        content = _render(text, begin, stop, inner)
        if kind in _BLOCKS:
            if kind == "pre":
                block = fenced(content, span.entity.get("language", ""))
            else:
                block = quoted(content)
            # A block has its lines to itself, and only an empty line ends a quotation.
            breaks = len(text[stop:end]) - len(text[stop:end].lstrip("\n"))
            missing = (2 if kind in QUOTES else 1) - breaks if stop < end else 0
            if result[-1:] not in ("", "\n"):
                result += "\n"
            result += block + "\n" * missing
        else:
            result += styled(content, span.entity)
        start = stop
    return result + text[start:end]
