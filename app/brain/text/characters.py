"""Replaces the characters that a file, a terminal or a reader cannot safely be given."""

import re
import unicodedata


def encodable(text: str) -> str:
    """Replace each half of a surrogate pair. JSON and shells pass them on, and UTF-8 has none."""
    return text.encode(errors="replace").decode()


def printable(text: str) -> str:
    """Replace the control characters with which text could drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def visible(text: str) -> str:
    """Spell out the characters that could hide or reorder what the owner reads."""
    return "".join(
        c if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cf", "Cs") else ascii(c)[1:-1]
        for c in text
    )
