"""Cuts a note's body into its top-level blocks: headings, lists, tables and the rest."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from brain.vault.markdown import parse

# What Obsidian adds to Markdown: comments, display maths, and a block id on a line of its own.
_OBSIDIAN = re.compile(
    r"%%.*?(?:(?P<closed>%%)|\Z)|^\$\$.*?\$\$|^\^[A-Za-z\d-]+(?=[ \t\r]*$)",
    re.DOTALL | re.MULTILINE,
)
# All but ASCII, and the spaces and line ends on which Python and Markdown disagree.
_ODD_CHARACTER = re.compile(r"[^ -~\t\r\n]|\r(?!\n)")
_LINE_END = re.compile(r"[ \t\r]*$", re.MULTILINE)
_CALLOUT = re.compile(r">[ \t]*\[![^\]\n]+\]")
_FENCE = re.compile(r"`{3,}|~{3,}")


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    LIST = auto()
    TABLE = auto()
    CALLOUT = auto()
    RULE = auto()
    COMMENT = auto()
    FOOTNOTE = auto()
    BLOCK_ID = auto()
    UNCLOSED = auto()  # A code fence or comment that runs to the end of the note.
    OTHER = auto()


_KINDS = {
    "Heading": Kind.HEADING,
    "Paragraph": Kind.PARAGRAPH,
    "List": Kind.LIST,
    "Table": Kind.TABLE,
    "FootnoteDefinition": Kind.FOOTNOTE,
}


@dataclass
class Block:
    """One block. It starts where its first line does, and ends before its last line break."""

    kind: Kind
    start: int
    end: int
    level: int = 0  # Of a heading.
    # A list's items, a table's rows with the header first, or the blocks in a callout.
    parts: list["Block"] = field(default_factory=list)


def blocks_of(body: str) -> list[Block]:
    """Return the blocks in their order. Definitions of reference links are left out."""
    import pyromark  # Slow to import, and most commands edit nothing.

    source, found = _plain_markdown(body)
    options = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_TABLES
    depth, holders = 0, [found]
    event: Any
    for event, span in pyromark.events_with_range(source, options=options):
        is_start = "Start" in event
        if (is_start or event == "Rule") and depth < len(holders):
            block = _block(source, event["Start"] if is_start else event, **span)
            holders[depth].append(block)
            del holders[depth + 1 :]
            if block.kind in (Kind.LIST, Kind.TABLE, Kind.CALLOUT):
                holders.append(block.parts)
        depth += is_start - ("End" in event)
    return sorted(found, key=lambda block: block.start)


def _plain_markdown(body: str) -> tuple[str, list[Block]]:
    """Return the body without Obsidian's additions, and those of them that are blocks.

    Every offset stays, and counts bytes too, since the result is ASCII.
    """
    masked, pieces, found, done = parse.prose(body), [], [], 0
    source = _ODD_CHARACTER.sub("?", body)
    for match in _OBSIDIAN.finditer(masked):
        start, end = match.span()
        line_end = _LINE_END.match(source, end)
        filler = "x"
        if match[0][0] != "$" and source[start - 1 : start] in ("", "\n") and line_end:
            comment = Kind.COMMENT if match["closed"] else Kind.UNCLOSED
            kind = Kind.BLOCK_ID if match[0][0] == "^" else comment
            found.append(Block(kind, start, _end_of_text(source, start, end)))
            filler = "\n"
        elif match[0][0] == "%" and not match["closed"]:
            break
        pieces += [source[done:start], filler * (end - start)]
        done = end
    return "".join(pieces) + source[done:], found


def _block(source: str, tag: Any, start: int, end: int) -> Block:
    name, detail = next(iter(tag.items())) if isinstance(tag, dict) else (tag, None)
    kind = Kind.RULE if name == "Rule" else _KINDS.get(name, Kind.OTHER)
    end = _end_of_text(source, start, end)
    text = source[start:end].strip()
    if name == "BlockQuote" and _CALLOUT.match(text):
        kind = Kind.CALLOUT
    elif name == "HtmlBlock" and text.startswith("<!--"):
        kind = Kind.COMMENT if "-->" in text else Kind.UNCLOSED
    elif name == "CodeBlock" and detail != "Indented" and (fence := _FENCE.match(text)):
        last = text.partition("\n")[2].rpartition("\n")[2].strip()
        is_closed = last.startswith(fence[0]) and not last.strip(fence[0][0])
        kind = Kind.OTHER if is_closed else Kind.UNCLOSED
    level = int(detail["level"][1]) if kind is Kind.HEADING and detail else 0
    first = end - len(source[start:end].lstrip()) if text else start
    return Block(kind, source.rfind("\n", 0, first) + 1, end, level)


def _end_of_text(source: str, start: int, end: int) -> int:
    """Return the end of the last line in this span that holds more than `>` and spaces."""
    last = start + len(source[start:end].rstrip("> \t\r\n"))
    end = source.find("\n", last)
    end = len(source) if end < 0 else end
    return end - source.endswith("\r", 0, end)
