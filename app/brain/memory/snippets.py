"""The part of a section that shows why it was found."""

from collections.abc import Iterator

from brain.memory.terms import of_piece
from brain.vault.markup import without_quotations

WORDS, LEAD, CHARACTERS, OCCURRENCES = 40, 5, 400, 4


def snippet(text: str, wanted: set[str]) -> tuple[str, bool]:
    """The stretch that holds the most wanted terms, on one line, and whether it quotes."""
    pieces = text.split()
    start = _best_start(pieces, wanted) if len(text) > CHARACTERS or len(pieces) > WORDS else 0
    end = min(start + WORDS, len(pieces))
    words = " ".join(pieces[start:end])
    cut = len(words) > CHARACTERS or end < len(pieces)
    return "…" * bool(start) + words[:CHARACTERS] + "…" * cut, _quotes(text, start, end)


def _best_start(pieces: list[str], wanted: set[str]) -> int:
    found = sorted(_places(pieces, wanted))

    def variety(first: int) -> int:
        return len({term for place, term in found if 0 <= place - first < WORDS - LEAD})

    best = max(dict(found), key=variety, default=0)
    start = max(best - LEAD, 0)
    while len(" ".join(pieces[start:best])) > CHARACTERS // 4:
        start += 1
    return start


def _places(pieces: list[str], wanted: set[str]) -> Iterator[tuple[int, str]]:
    """The first few pieces that hold each term. A line for each piece lets `find` do the work."""
    lines = " " + " \n ".join(map(of_piece, pieces)) + " "
    for term in wanted:
        at = 0
        for _ in range(OCCURRENCES):
            if (at := lines.find(f" {term} ", at)) < 0:
                break
            yield lines.count("\n", 0, at), term
            at = lines.find("\n", at) % len(lines)


def _quotes(text: str, start: int, end: int) -> bool:
    place = 0
    for line in text.split("\n") if ">" in text else ():
        first, place = place, place + len(line.split())
        if first < end and place > start and line and not without_quotations(line):
            return True
    return False
