"""Putting somebody's text into Markdown so that it shows exactly as it is."""

import re
import unicodedata


def code(text: str) -> str:
    text = _visible(text).replace("\n", "\\n")
    ticks = backticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def code_block(text: str) -> str:
    ticks = backticks(text, 3)
    return f"{ticks}\n{_visible(text)}\n{ticks}"


def printable(text: str) -> str:
    """A note or a reply must not be able to drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def backticks(text: str, shortest: int) -> str:
    """A run of them that does not occur in the text."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _visible(text: str) -> str:
    """Spell out the characters that could hide or reorder what the owner reads."""
    return "".join(
        c if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cf", "Cs") else ascii(c)[1:-1]
        for c in text
    )
