"""Finds which parts of a note are prose, and the headings and tags in them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_MAY_HOLD_CODE = re.compile(r"`|~~~|<!--|(?:\A|\n[ \t>]*\r?\n)[> ]*(?: {4}|\t)")
_HEADING = re.compile(r"^(#{1,6})[ \t]+(\S[^\r\n]*)", re.MULTILINE)
_TAG = re.compile(r"#(?<![^\s]#)([\w/-]*[^\W\d][\w/-]*)")
# Stands for each character of code. It is no space, so that code cannot part a word from a `#`.
BLANK = "\x00"


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


def prose(body: str) -> str:
    """Return the body with its code and HTML comments blanked, and every offset unchanged."""
    if not _MAY_HOLD_CODE.search(body):
        return body
    source, pieces, done = body.encode(), [], 0
    for start, end in _code_spans(body, source):
        if start >= done:
            pieces += [source[done:start].decode(), BLANK * len(source[start:end].decode())]
            done = end
            if source[end - 1 : end] == b"\n":
                pieces[-1] = pieces[-1][:-1] + "\n"
    return "".join(pieces) + source[done:].decode()


def _code_spans(body: str, source: bytes) -> Iterator[tuple[int, int]]:
    import pyromark  # A search of an unchanged vault parses nothing.

    event: Any
    options = pyromark.Options.ENABLE_FOOTNOTES
    for event, span in pyromark.events_with_range(body, options=options, merge_text=True):
        if "Start" in event:
            if "CodeBlock" in event["Start"]:
                yield span["start"], span["end"]
            elif event["Start"] == "HtmlBlock" and source.startswith(b"<!--", span["start"]):
                closed = source.find(b"-->", span["start"], span["end"])
                yield span["start"], span["end"] if closed < 0 else closed + 3
        elif "Code" in event or ("InlineHtml" in event and event["InlineHtml"][:4] == "<!--"):
            yield span["start"], span["end"]


def headings(body: str, masked: str) -> list[Heading]:
    """Return the headings. `masked` is `prose(body)`."""
    return [
        Heading(*match.span(), len(match[1]), body[match.start(2) : match.end()].strip())
        for match in _HEADING.finditer(masked)
    ]


def tags(masked: str) -> list[str]:
    return _TAG.findall(masked)
