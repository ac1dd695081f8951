"""Picks the part of a section that shows why it was found."""

from collections.abc import Iterator

from brain.memory.index.terms import of_piece
from brain.vault.markdown.quotations import is_quotation

MAX_WORDS, LEAD_WORDS, MAX_CHARS, MAX_OCCURRENCES = 40, 5, 400, 4


def snippet(text: str, wanted: set[str]) -> tuple[str, bool]:
    """Return the stretch with the most wanted terms, on one line, and whether any is quoted."""
    pieces = text.split()
    start = _best_start(pieces, wanted) if len(text) > MAX_CHARS or len(pieces) > MAX_WORDS else 0
    end = min(start + MAX_WORDS, len(pieces))
    words = " ".join(pieces[start:end])
    cut = len(words) > MAX_CHARS or end < len(pieces)
    before, after = "…" if start else "", "…" if cut else ""
    return before + words[:MAX_CHARS] + after, _quotes(text, start, end)


def _best_start(pieces: list[str], wanted: set[str]) -> int:
    found = sorted(_places(pieces, wanted))

    def variety(first: int) -> int:
        return len({term for place, term in found if 0 <= place - first < MAX_WORDS - LEAD_WORDS})

    best = max(dict(found), key=variety, default=0)
    start = max(best - LEAD_WORDS, 0)
    while len(" ".join(pieces[start:best])) > MAX_CHARS // 4:
        start += 1
    return start


def _places(pieces: list[str], wanted: set[str]) -> Iterator[tuple[int, str]]:
    """Yield the position of the first few pieces that hold each term, with that term.

    The pieces' terms are joined into one string, a line for each piece, because `str.find` is much
    faster than a loop.
    """
    lines = " " + " \n ".join(map(of_piece, pieces)) + " "
    for term in wanted:
        at = 0
        for _ in range(MAX_OCCURRENCES):
            if (at := lines.find(f" {term} ", at)) < 0:
                break
            yield lines.count("\n", 0, at), term
            at = lines.find("\n", at) % len(lines)


def _quotes(text: str, start: int, end: int) -> bool:
    place = 0
    if ">" not in text:
        return False
    for line in text.split("\n"):
        first, place = place, place + len(line.split())
        if first < end and place > start and is_quotation(line):
            return True
    return False
