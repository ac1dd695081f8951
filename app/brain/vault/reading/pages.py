"""Cuts Markdown into pages, each a few screens of a phone long and with few enough links."""

import re
from collections.abc import Iterator
from itertools import pairwise

from brain.vault.markdown.blocks import Kind, blocks_of

PAGE_CHARS, PAGE_LINKS = 2600, 20
# Each link counts as this many characters, since it becomes a button.
_LINK_CHARS = PAGE_CHARS // PAGE_LINKS
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_WORD = re.compile(r"\s*+(?:\[\[[^\[\]\n]{1,300}+\]\]|\S){1,500}+|\s+")


def pages_of(markdown: str) -> list[str]:
    """Return at least one page. A page ends between blocks if it can, and not on a heading."""
    blocks = {block.start: block.kind for block in blocks_of(markdown)}
    pieces, headings = list[str](), ""
    for start, end in pairwise([*sorted({0, *blocks}), len(markdown)]):
        text = markdown[start:end]
        if blocks.get(start) is Kind.HEADING and _weight(headings + text) < PAGE_CHARS // 4:
            headings += text
        else:
            first, *rest = _parts(text, is_table=blocks.get(start) is Kind.TABLE)
            pieces += [headings + first, *rest]
            headings = ""
    return [page.strip("\n") for page in _packed([*pieces, headings])]


def _weight(text: str) -> int:
    return len(text) + text.count("[[") * _LINK_CHARS


def _parts(block: str, *, is_table: bool) -> list[str]:
    """Cut a block that is too long. Each part of a table has its head, and of code its fence."""
    if _weight(block) <= PAGE_CHARS or block.isspace():
        return [block]
    lines, head, foot = block.rstrip().splitlines(keepends=True), "", ""
    if fence := _FENCE.match(block):
        head, foot = f"{fence[1]}\n", f"\n{fence[1]}"
        lines = lines[1:-1] if lines[-1].strip().startswith(fence[1]) else lines[1:]
    elif is_table and _weight("".join(lines[:2])) < PAGE_CHARS // 2:
        head, lines = "".join(lines[:2]), lines[2:]
    pieces = [piece for line in lines for piece in _short(line)]
    if not head:
        return [*pieces[:-1], f"{pieces[-1]}\n\n"]
    return [head + part.rstrip("\n") + foot + "\n\n" for part in _packed(pieces)]


def _short(line: str) -> Iterator[str]:
    yield from [line] if _weight(line) <= PAGE_CHARS else _WORD.findall(line)


def _packed(pieces: list[str]) -> list[str]:
    """Join neighbours as far as a page holds them. One that is nearly empty takes any piece."""
    pages, filled = [""], 0
    for piece in pieces:
        if piece.strip() and filled > PAGE_CHARS // 4 and filled + _weight(piece) > PAGE_CHARS:
            pages.append("")
            filled = 0
        pages[-1] += piece
        filled += _weight(piece)
    return pages
