"""Finds which parts of a note are prose, and the headings and tags in them."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any, NamedTuple

_MAY_HOLD_CODE = re.compile(r"`|~~~|<!--|(?:\A|\n[ \t>]*\r?\n)[> ]*(?: {4}|\t)")
_HEADING = re.compile(r"^(#{1,6})[ \t]+(\S[^\r\n]*)", re.MULTILINE)
# A tag runs up to a space or a punctuation mark, so emoji and any script's signs are part of it.
_TAG = re.compile(
    r"#(?<![^\s]#)([^\s\x00!-,.:-@\[-^`{-~«»¡¿\u2000-\u200b\u200e-\u206f\u2e00-\u2e7f"
    r"\u3001-\u3003\u3008-\u3011，：；！？（）]+)"
)
# A `#` is no tag in a formula, a link's target or HTML. Obsidian does count one between `%%`.
_HOLDS_NO_TAG = re.compile(
    r"\$\$.*?\$\$|\[\[[^\[\]\n]*+\]\]|\]\([^()\n]*+\)"
    r"|^<(?:table|div|details|style|script|p)\b(?:[^\n]++|\n(?![ \t\r]*+\n))*+"
    r"|<[a-zA-Z]++\s[^<>\n]*+>",
    re.DOTALL | re.MULTILINE,
)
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
    """Return the tags, without their `#`. `masked` is `prose(body)`."""
    return [tag for _, tag in placed_tags(masked)]


def placed_tags(masked: str) -> list[tuple[int, str]]:
    """Return where each tag starts, and the tag."""
    found = [(tag.start(), tag[1]) for tag in _TAG.finditer(masked) if not tag[1].isdecimal()]
    if not found:
        return []
    edges = [edge for part in _HOLDS_NO_TAG.finditer(masked) for edge in part.span()]
    return [(start, tag) for start, tag in found if bisect(edges, start) % 2 == 0]
