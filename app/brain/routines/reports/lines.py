"""Fits a line of a note into a report."""

from brain.text import clipped, escaped
from brain.text.wikilinks import as_read

LINE_MAX_CHARS = 90


def short(text: str | None) -> str:
    """Return Markdown that shows the start of a line as it reads."""
    return escaped(clipped(as_read(text or ""), LINE_MAX_CHARS))
