"""Rewrites a table that is too wide for a phone as one short paragraph for each row."""

import re
from itertools import zip_longest

from brain.text.wikilinks import WIKILINK, with_link_words

_CELL = re.compile(r"((?:\\.|\[\[[^\[\]\n]++\]\]|[^|])*+)(?:\||\Z)")
_MARGIN = re.compile(r"[ \t>]*")


def with_narrow_tables(markdown: str, max_width: int) -> str:
    if "|" not in markdown:
        return markdown
    import pyromark

    # The bar in `[[a|b]]` parts no cells. Every offset stays.
    source = markdown.encode(errors="replace")
    plainer = WIKILINK.sub(lambda link: link[0].replace("|", "-"), source.decode())
    pieces, done = [], 0
    for event, span in pyromark.events_with_range(plainer, options=pyromark.Options.ENABLE_TABLES):
        if event == {"End": "Table"}:
            start, end = span["start"], span["end"]
            head, _, *rows = map(_cells, source[start:end].decode().rstrip().split("\n"))
            if rows and _width([head, *rows]) > max_width:
                before = source[source.rfind(b"\n", 0, start) + 1 : start].decode()
                lines = "\n\n".join(_record(head, row) for row in rows).split("\n")
                table = ("\n" + re.sub("[^>\t]", " ", before)).join(["", *lines, ""])
                pieces += [source[done:start].decode(), table, "\n"]
                done = end
    return "".join([*pieces, source[done:].decode()])


def _cells(line: str) -> list[str]:
    row = _MARGIN.sub("", line, 1).strip().removeprefix("|")
    return [cell.strip() for cell in _CELL.findall(row)[:-1]]


def _width(rows: list[list[str]]) -> int:
    columns = zip_longest(*rows, fillvalue="")
    return sum(max(len(with_link_words(cell)) for cell in column) + 3 for column in columns) - 3


def _record(head: list[str], row: list[str]) -> str:
    """Return a row's filled cells, one a line and each after its heading. The first is bold."""
    pairs = [(name, cell) for name, cell in zip_longest(head, row, fillvalue="") if cell]
    lines = [f"{name}: {cell}" if name else cell for name, cell in pairs]
    if lines and "*" not in lines[0]:
        lines[0] = f"**{lines[0]}**"
    # A heading such as `#` or `-` must not start a block.
    return "\n".join(re.sub(r"^[#>+-]", r"\\\g<0>", line) for line in lines)
