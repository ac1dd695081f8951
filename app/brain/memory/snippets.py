"""The part of a section that shows why it was found."""

from brain.memory.terms import of_piece
from brain.vault.markup import without_quotations

WORDS, LEAD, CHARACTERS = 40, 5, 400


def snippet(text: str, wanted: set[str]) -> tuple[str, bool]:
    """The stretch that holds the most wanted terms, on one line, and whether it quotes."""
    pieces = text.split()
    start = _best_start(pieces, wanted) if len(text) > CHARACTERS or len(pieces) > WORDS else 0
    end = min(start + WORDS, len(pieces))
    words = " ".join(pieces[start:end])
    cut = len(words) > CHARACTERS or end < len(pieces)
    return "…" * bool(start) + words[:CHARACTERS] + "…" * cut, _quotes(text, start, end)


def _best_start(pieces: list[str], wanted: set[str]) -> int:
    telling = {p: held for p in set(pieces) if (held := wanted.intersection(of_piece(p).split()))}
    places = [place for place, piece in enumerate(pieces) if piece in telling][:20]

    def variety(first: int) -> int:
        return len({t for p in places if 0 <= p - first < WORDS - LEAD for t in telling[pieces[p]]})

    best = max(places, key=variety, default=0)
    start = max(best - LEAD, 0)
    while len(" ".join(pieces[start:best])) > CHARACTERS // 4:
        start += 1
    return start


def _quotes(text: str, start: int, end: int) -> bool:
    place = 0
    for line in text.split("\n") if ">" in text else ():
        first, place = place, place + len(line.split())
        if first < end and place > start and line and not without_quotations(line):
            return True
    return False
