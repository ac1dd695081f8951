"""Picks the part of a section that shows why it was found."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brain.memory.index import terms
from brain.memory.index.columns import JOINT
from brain.vault.markdown.quotations import is_quotation

MAX_WORDS, LEAD_WORDS, MAX_CHARS, MAX_OCCURRENCES = 40, 5, 400, 4


class Snippet(NamedTuple):
    text: str  # On one line.
    is_quoted: bool  # Some of it is a quotation.
    is_whole: bool


def snippet(text: str, wanted: set[str], source: str) -> Snippet:
    """Return the stretch with the most wanted terms. `source` has the same lines, as written."""
    pieces, start, skipped = text.split(), 0, 0
    if len(text) > MAX_CHARS or len(pieces) > MAX_WORDS:
        by_piece = terms.by_piece(text, with_numbers=any(term[0].isdecimal() for term in wanted))
        start = _best_start(pieces, sorted(_places(by_piece, wanted)))
        skipped = _lead_in(pieces[start], wanted) if pieces else 0
    end = min(start + MAX_WORDS, len(pieces))
    words = " ".join(pieces[start:end])[skipped:]
    before = "…" if start or skipped else ""
    after = "…" if len(words) > MAX_CHARS or end < len(pieces) else ""
    shown = before + (words[:MAX_CHARS].strip(JOINT) if before or after else words) + after
    return Snippet(shown, _quotes(text, source, start, end), is_whole=not (before or after))


def _lead_in(piece: str, wanted: set[str]) -> int:
    """Return how much to skip of a long piece, such as a paragraph of Chinese, to reach a term."""
    if len(piece) <= MAX_CHARS:
        return 0
    step = MAX_CHARS // 4
    for start in range(0, len(piece), step):
        if not wanted.isdisjoint(terms.of_piece(piece[start : start + 2 * step]).split()):
            return start
    return 0


def _best_start(pieces: list[str], found: Sequence[tuple[int, str]]) -> int:
    def variety(first: int) -> int:
        return len({term for place, term in found if 0 <= place - first < MAX_WORDS - LEAD_WORDS})

    best = max(dict(found), key=variety, default=0)
    start = max(best - LEAD_WORDS, 0)
    while len(" ".join(pieces[start:best])) > MAX_CHARS // 4:
        start += 1
    return start


def _places(by_piece: list[str], wanted: set[str]) -> Iterator[tuple[int, str]]:
    """Yield the position of the first few pieces that hold each term, with that term.

    The pieces' terms are joined into one string, a line for each piece, because `str.find` is much
    faster than a loop.
    """
    lines = " " + " \n ".join(by_piece) + " "
    for term in wanted:
        at = 0
        for _ in range(MAX_OCCURRENCES):
            if (at := lines.find(f" {term} ", at)) < 0:
                break
            yield lines.count("\n", 0, at), term
            at = lines.find("\n", at) % len(lines)


def _quotes(text: str, source: str, start: int, end: int) -> bool:
    place = 0
    if ">" not in source:
        return False
    for line, written in zip(text.split("\n"), source.split("\n"), strict=True):
        first, place = place, place + len(line.split())
        if first < end and place > start and is_quotation(written):
            return True
    return False
