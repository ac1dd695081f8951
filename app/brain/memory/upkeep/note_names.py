"""Compares the names of notes as a person would."""

import re

from brain.vault.names import fold

_COPY_WORD = r"(?:copy|duplicate|копия|kopya|kopyası|nusxa)"
# As file managers, browsers and Obsidian name a copy: `X - Copy (2)`, `X (1)`, `X 1`, `Copy of X`.
_COPY_MARK = re.compile(
    rf"^copy of |(?:[ _–—-]+\(?{_COPY_WORD}(?: \d\d?)?\)?| \(\d\d?\))+$|(?<=\D) 1$", re.IGNORECASE
)


def loose_key(name: str) -> str:
    """Return a name without the differences that mean nothing: case, and what parts its words."""
    return re.sub(r"(?<=[^\s_-])[\s_-]+(?=[^\s_-])", " ", _folded(name))


def original_name(name: str) -> str:
    """Return a name without what a program adds to the name of a copy."""
    return _COPY_MARK.sub("", name) or name


def is_linkable(path: str) -> bool:
    """Return whether a link can hold this path. A file may have marks in its name that none can."""
    return not re.search(r'[\[\]|#^"\\\n`]|%%', path)


def _folded(name: str) -> str:
    # Russians write ё as е, and the lower case of the Turkish İ keeps a dot.
    return fold(name).replace("ё", "е").replace("\u0307", "").strip()
