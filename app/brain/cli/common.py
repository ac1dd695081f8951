"""What several commands need."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain.home import Home


def open_home(*, furnish: bool = True) -> "Home":
    """Imports late, so that `--help` does not pay for pydantic."""
    from brain import settings
    from brain.home import Home

    return Home.open(settings.load(), furnish=furnish)


def text_of(words: tuple[str, ...]) -> str:
    """The words on the command line or, if there are none, standard input."""
    if words in ((), ("-",)):
        return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    return " ".join(words)
