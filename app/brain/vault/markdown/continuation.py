"""Rewrites new list items or table rows so that they continue a list or table of a note."""

import re
from typing import NamedTuple

from brain.vault.errors import VaultError
from brain.vault.markdown.blocks import Block, Kind, blocks_of

_ITEM = re.compile(r"(?P<margin>[> \t]*)(?P<number>\d{1,9})?(?P<mark>[-*+.)])(?P<task> +\[.\])?")
_MARGIN = re.compile(r"[> \t]*")
_TOTAL = re.compile(r"\W*(total|sum|итого|всего|toplam|jami)\W*", re.IGNORECASE)
_WIKILINK_BAR = re.compile(r"(\[\[[^\[\]|\n]*?)(?<!\\)\|(?=[^\[\]\n]*\]\])")


class Insertion(NamedTuple):
    at: int  # The end of a line.
    text: str  # It starts with a line break.


def continue_list(body: str, blocks: list[Block], text: str) -> Insertion | None:
    """Add `text` to the last list among these blocks that it fits, if it is list items."""
    text, is_quoted = _unquoted(text)
    is_nested = text[0] in " \t"
    added = blocks_of(text.lstrip(" \t"))
    if not (added and added[0].kind is Kind.LIST and added[0].start == 0):
        return None
    new = _item(text, 0)
    for block in _candidates(blocks, Kind.LIST, in_callout=is_quoted):
        last = _item(body, block.parts[-1].start)
        is_alike = all(bool(last[part]) == bool(new[part]) for part in ("number", "task"))
        # Numbered steps do not join bullets, and only a plain list takes items of another sort.
        takes_any = ">" not in last["margin"] and (last["number"] or not new["number"])
        is_last = block.end == blocks[-1].end
        if (is_last and (takes_any or is_nested)) or (is_alike and len(added) == 1):
            lines = text if is_nested else _renumbered(text, added[0], last)
            if len(block.parts) > 1 and _is_loose(body, *block.parts[-2:]):
                lines = f"\n{lines}"
            return _after(block, last["margin"], lines)
    return None


def continue_table(body: str, blocks: list[Block], text: str) -> Insertion | None:
    """Add `text` to the last table among these blocks that it fits, if it is table rows."""
    text, is_quoted = _unquoted(text)
    rows = [_WIKILINK_BAR.sub(r"\1\\|", row.strip()) for row in text.split("\n")]
    if not all(row.startswith("|") for row in rows):
        return None
    tables = _candidates(blocks, Kind.TABLE, in_callout=is_quoted)
    headers = [_cells(body[table.start : table.parts[0].end]) for table in tables]
    if len(rows) > 1 and re.fullmatch(r"[|: \t-]+", rows[1]) and "-" in rows[1]:
        # Rows that bring their own header continue only a table that has the same.
        fits = [header == _cells(rows[0]) for header in headers]
        if not (any(fits) and (rows := rows[2:])):
            return None
    else:
        width = max(len(_cells(row)) for row in rows)
        fits = [len(header) == width for header in headers]
        fits = fits if any(fits) else [len(header) > width for header in headers]
        if not tables:
            return None
        if not any(fits):
            columns = " | ".join(headers[0])
            raise VaultError(f"The row has more cells than the table's columns: {columns}.")
    table = tables[fits.index(True)]
    last = table.parts[-1]
    if len(table.parts) > 1 and _TOTAL.fullmatch(_cells(body[last.start : last.end])[0]):
        table = Block(Kind.TABLE, table.start, len(body[: last.start].rstrip("\r\n")))
    margin = _MARGIN.match(body, table.start)
    return _after(table, margin[0] if margin else "", "\n".join(rows))


def _candidates(blocks: list[Block], kind: Kind, *, in_callout: bool) -> list[Block]:
    """Return the lists or tables, likeliest first. A callout's count only if it comes last."""
    inner = blocks[-1].parts if blocks and blocks[-1].kind is Kind.CALLOUT else []
    likeliest = [*reversed([] if in_callout else blocks), *reversed(inner)]
    return [block for block in likeliest if block.kind is kind]


def _unquoted(text: str) -> tuple[str, bool]:
    """Return the text without its `>` marks if every line has one, and whether they did."""
    bare, count = re.subn(r"(?m)^> ?", "", text)
    return (bare, True) if bare and count > text.count("\n") else (text, False)


def _item(text: str, start: int) -> re.Match[str]:
    found = _ITEM.match(text, start)
    assert found
    return found


def _renumbered(text: str, items: Block, last: re.Match[str]) -> str:
    """Give these items the bullet of the item `last`, or the numbers that follow its own."""
    pieces, done = [], 0
    for count, item in enumerate(items.parts, 1):
        old = _item(text, item.start)
        mark = f"{int(last['number']) + count if last['number'] else ''}{last['mark']}"
        # What is nested in an item must be indented as far as the item's text.
        wider = " " * (len(mark) - len(old[0].removesuffix(old["task"] or "")))
        rest = re.sub(r"\n(?= )", f"\n{wider}", text[old.end("mark") : item.end])
        pieces += [text[done : item.start], mark, rest]
        done = item.end
    return "".join(pieces) + text[done:]


def _is_loose(body: str, item: Block, following: Block) -> bool:
    return bool(re.search(r"\n[> \t\r]*\n", body[item.end : following.start]))


def _cells(row: str) -> list[str]:
    inner = row.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", inner)]


def _after(block: Block, margin: str, lines: str) -> Insertion:
    indented = (margin + line if line else margin.rstrip() for line in lines.split("\n"))
    return Insertion(block.end, "".join(f"\n{line}" for line in indented))
