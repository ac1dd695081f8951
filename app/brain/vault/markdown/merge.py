"""A three-way merge by lines.

Unlike diff3, changes that merely touch do not conflict: two turns that each added a line to the
same list can be undone in either order.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

Hunk = tuple[int, int, list[str]]  # Lines [start, end) of the base become these.


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Return both sides' changes to `base`, or None if they changed the same lines differently."""
    if base in (ours, theirs):
        return ours if base == theirs else theirs
    lines = _lines(base)
    mine = list(_hunks(lines, _lines(ours)))
    hunks = mine + [hunk for hunk in _hunks(lines, _lines(theirs)) if hunk not in mine]
    merged, done = [], 0
    for start, end, new in sorted(hunks, key=lambda hunk: hunk[:2]):
        if start < done:
            return None
        merged += lines[done:start] + new
        done = end
    return "".join(merged + lines[done:])


def _lines(text: str) -> list[str]:
    return (text if text.endswith("\n") or not text else f"{text}\n").splitlines(keepends=True)


def _hunks(base: list[str], side: list[str]) -> Iterator[Hunk]:
    # The matcher is quadratic, and most of a note is the same on both sides.
    head = shared_start(base, side)
    tail = shared_start(base[head:][::-1], side[head:][::-1])
    base, side = base[head : len(base) - tail], side[head : len(side) - tail]
    matcher = SequenceMatcher(None, base, side, autojunk=len(side) > 2000)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield head + start, head + end, side[new_start:new_end]


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    """Return how many lines or bytes the two begin with alike."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
