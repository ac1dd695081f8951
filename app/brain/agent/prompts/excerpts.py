"""Cuts a note or a passage down to the lines that a message needs."""

import re
from collections.abc import Sequence

from brain.memory.matching.words import Text, Word
from brain.vault.markdown import frontmatter

GAP = "…"
LINE_MAX_CHARS, FIRST_LINES, LINES_READ = 240, 6, 600
_HEADING = re.compile(r"#{1,6} ")
_OPEN_TASK = re.compile(r"\W*\[ \] ")


def hits(text: str, words: Sequence[Word]) -> float:
    return sum(map(Text(text).holds, words))


def around(line: str, words: Sequence[Word], room: int = LINE_MAX_CHARS) -> str:
    """Return a line, or the stretch of it that holds most of the words."""
    if len(line) <= room:
        return line
    starts = range(0, min(len(line) - room // 2, 20 * room), room // 2)
    start = max(starts, key=lambda at: hits(line[at : at + room], words))
    before, after = GAP if start else "", GAP if start + room < len(line) else ""
    return before + line[start : start + room] + after


def excerpt(note: str, words: Sequence[Word], room: int) -> list[str]:
    """Return enough lines to add to a note, in their order, with a `GAP` for each run left out.

    They are its first properties, what matches, its headings, its open tasks and its two ends.
    """
    lines = [line for line in note.split("\n") if line.strip()]
    head = len(frontmatter.split(note)[0].splitlines()) + 2
    if len(lines) > LINES_READ:
        # Too many to split into words: of the middle, only those that have a word's first letters.
        starts, ends = [word.folded[:4] for word in words], LINES_READ // 4
        middle = [line for line in lines[ends:-ends] if any(map(line.lower().count, starts))]
        lines = [*lines[:ends], GAP, *middle[-2 * ends :], GAP, *lines[-ends:]]

    def worth(at: int) -> tuple[float, int]:
        line = lines[at]
        worths = [
            3 if at < min(head, FIRST_LINES) else 0,
            2.5 * hits(line[: 20 * LINE_MAX_CHARS], words),
            2 if _HEADING.match(line) else 0,
            1 if _OPEN_TASK.match(line) else 0,
            0.5 if at <= head else 0,
        ]
        return max(worths), at

    kept = {}
    for at in sorted(range(len(lines)), key=worth, reverse=True):
        if room < LINE_MAX_CHARS // 8:
            break
        if len(line := around(lines[at], words)) < room:
            kept[at], room = line, room - len(line) - 2
    gaps = {at: GAP for at in (0, *(at + 1 for at in kept)) if at < len(lines)}
    return [line for _, line in sorted((gaps | kept).items())]
