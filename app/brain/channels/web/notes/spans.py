"""Finds the parts of a note that are shown alone: a page of it, a section or a block."""

import re
from typing import NamedTuple

from brain.channels.web.notes.urls import anchor
from brain.vault.markdown import frontmatter, parse

COMMENT = re.compile(r"%%.*?%%|^%%.*", re.DOTALL | re.MULTILINE)
PAGE_CHARS = 20_000
_LIST_ITEM = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)])[ \t]")
_BEFORE_BLOCK = re.compile(r"^(?:#{1,6} .*|[ \t]*)\n", re.MULTILINE)
# A link, tag, checkbox or table's cell weighs on a page as much as this many characters do.
_HEAVY, _WEIGHT = re.compile(r"\]\]|\] |\]\(|://|#\w|\|"), 70


class Span(NamedTuple):
    start: int
    end: int


def shown_prose(text: str) -> str:
    """Return the text with its code and all its comments blanked."""
    return COMMENT.sub(lambda comment: parse.BLANK * len(comment[0]), parse.prose(text))


def body_of(note: str) -> Span:
    return Span(len(note) - len(frontmatter.split(note)[1]), len(note))


def pages(note: str, span: Span, size: int = PAGE_CHARS) -> list[Span]:
    """Cut a span into pages, between paragraphs where it can."""
    text, found, done = note[span.start : span.end], list[Span](), 0
    masked = shown_prose(text) if len(text) * _WEIGHT > size else text
    while done < len(text) or not found:
        room = size
        while room + _WEIGHT * len(_HEAVY.findall(masked, done, done + room)) > size * 1.5:
            room = room * 3 // 4
        end = len(text)
        if done + room < end:
            half, full = done + room // 2, done + room
            # Code and comments have no line breaks in `masked`, so they stay whole.
            cuts = (
                masked.rfind("\n\n", half, full),
                masked.rfind("\n", half, full),
                masked.find("\n", full, full + size),
                text.rfind("\n", half, full),
                text.rfind(" ", half, full),
            )
            end = next((cut + 1 for cut in cuts if cut >= 0), full)
        found.append(Span(span.start + done, span.start + end))
        done = end
    return found


def first_page(note: str, span: Span, size: int) -> tuple[Span, bool]:
    """Return as much of a span as fits, and whether any text is left."""
    first = pages(note, Span(span.start, min(span.end, span.start + 3 * size)), size)[0]
    return first, bool(note[first.end : span.end].strip())


def headings(note: str) -> list[parse.Heading]:
    """Return the headings, with their offsets in the whole note."""
    start = body_of(note).start
    found = parse.headings(note[start:], shown_prose(note[start:]))
    return [each._replace(start=each.start + start, end=each.end + start) for each in found]


def part(note: str, at: str) -> Span | None:
    """Return the section under a heading, or the block that is marked `^id`."""
    if at.startswith("^"):
        return _block(note, at)
    found, wanted = headings(note), anchor(at)
    for place, heading in enumerate(found):
        if anchor(heading.title) == wanted:
            ends = (later.start for later in found[place + 1 :] if later.level <= heading.level)
            return Span(heading.start, next(ends, len(note)))
    return None


def _block(note: str, name: str) -> Span | None:
    offset = body_of(note).start
    masked = shown_prose(note[offset:])
    if not (mark := re.search(rf"(?<!\S){re.escape(name)}[ \t]*$", masked, re.MULTILINE)):
        return None
    start = masked.rfind("\n", 0, mark.start()) + 1
    if _LIST_ITEM.match(masked, start):
        start += len(masked[start:]) - len(masked[start:].lstrip(" \t"))
    else:  # A mark on a line of its own is that of the block above.
        edges = _BEFORE_BLOCK.finditer(masked, 0, len(masked[: mark.start()].rstrip()))
        start = max((edge.end() for edge in edges), default=0)
    return Span(offset + start, offset + mark.end())
