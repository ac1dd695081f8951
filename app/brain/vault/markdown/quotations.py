"""Tells which text of a note is known not to be the owner's.

We write all outside text as a quotation. Entries of certain kinds count as outside throughout,
since agent-second-brain, and our own first version for some kinds, wrote them with no marks.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain.vault.markdown.daily import DailyEntry

_QUOTED = re.compile(r"^[ \t]*>.*\n?", re.MULTILINE)
_OUTSIDE_KINDS = ("forward", "contact", "venue", "story", "game", "invoice", "unknown")
# How agent-second-brain began the entry of a forwarded photo or file.
FORWARDED_MEDIA = "[переслано"


def is_quotation(line: str) -> bool:
    return _QUOTED.match(line) is not None


def has_quotation(text: str) -> bool:
    return ">" in text and _QUOTED.search(text) is not None


def without_quotations(text: str) -> str:
    return _QUOTED.sub("", text)


def is_outside(entry: "DailyEntry") -> bool:
    return entry.kind.startswith(_OUTSIDE_KINDS) or entry.text.startswith(FORWARDED_MEDIA)


def marked_lines(note: str) -> Iterator[tuple[str, bool]]:
    """Yield each line of a daily note, and whether it is outside text."""
    from brain.vault.markdown import daily  # Slow to import, and a search needs none of it.

    head, blocks = daily.blocks(note)
    for block in (head, *blocks):
        outside = any(map(is_outside, daily.entries(block)))
        for line in block.splitlines():
            yield line, outside or is_quotation(line)
