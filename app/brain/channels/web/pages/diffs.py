"""Lines up two texts, and marks the words in which their lines differ."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from markupsafe import Markup
from rapidfuzz.distance import Levenshtein

CONTEXT_LINES, LINE_MAX_CHARS, LEAD_CHARS, MAX_MARKS = 2, 600, 100, 12


class Row(NamedTuple):
    """A line of each text. None where only the other text has one."""

    old: str | None
    new: str | None

    @property
    def is_same(self) -> bool:
        return self.old == self.new

    def html(self) -> tuple[Markup, Markup]:
        """Return both lines, with what differs marked. A long one is cut to where that starts."""
        old, new = self.old or "", self.new or ""
        if old != new and max(len(old), len(new)) > LINE_MAX_CHARS:
            shared = next(n for n, (a, b) in enumerate(zip_longest(old, new)) if a != b)
            if (start := shared - LEAD_CHARS) > 0:
                old, new = f"…{old[start:]}", f"…{new[start:]}"
        a, b = (re.findall(r"\w+|\W", _clipped(line)) for line in (old, new))
        runs = _runs(a, b)
        if not (old and new) or len(runs) > MAX_MARKS:
            runs = [(True, a, b)]
        first = Markup().join(_marked(is_same, words) for is_same, words, _ in runs)
        return first, Markup().join(_marked(is_same, words) for is_same, _, words in runs)


class Diff(NamedTuple):
    rows: list[Row | None]  # None stands for lines that are alike, and are left out.
    more: int  # How many differing rows come after these.


def diff(old: str, new: str, limit: int, context: int = CONTEXT_LINES, skip: int = 0) -> Diff:
    """Return up to `limit` rows: those that differ, and some around them."""
    rows = list(_rows(old.splitlines(), new.splitlines(), context))[skip:]
    return Diff(rows[:limit], sum(bool(row and not row.is_same) for row in rows[limit:]))


def _rows(old: list[str], new: list[str], context: int) -> Iterator[Row | None]:
    runs = _runs(old, new)
    for place, (is_same, a, b) in enumerate(runs):
        rows = [Row(*pair) for pair in zip_longest(a, b)]
        head = context * (place > 0 or len(runs) == 1)
        tail = context * (place < len(runs) - 1)
        if is_same and len(rows) > head + tail + 1:
            yield from [*rows[:head], None, *rows[len(rows) - tail :]]
        else:
            yield from rows


def _runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[bool, list[str], list[str]]]:
    """Cut both into runs that are alike, and runs that are not."""
    numbers: dict[str, int] = {}
    a, b = ([numbers.setdefault(each, len(numbers)) for each in side] for side in (old, new))
    runs = []
    for is_same, group in groupby(Levenshtein.opcodes(a, b), lambda code: code.tag == "equal"):
        codes = list(group)
        first, last = codes[0], codes[-1]
        sides = old[first.src_start : last.src_end], new[first.dest_start : last.dest_end]
        runs.append((is_same, list(sides[0]), list(sides[1])))
    return runs


def _clipped(line: str) -> str:
    return line if len(line) <= LINE_MAX_CHARS else f"{line[:LINE_MAX_CHARS]}…"


def _marked(is_same: bool, words: list[str]) -> Markup:
    return Markup("{}" if is_same or not words else "<mark>{}</mark>").format("".join(words))
