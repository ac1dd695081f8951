"""What several commands need."""

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain.home import Home


def open_home(*, seed: bool = True) -> "Home":
    """Load the settings and open the install. The imports are late, so that `--help` is quick."""
    from brain import settings
    from brain.home import Home

    home = Home.open(settings.load(), seed=seed)
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    # An English locale says nothing of the owner's language: most servers have one.
    if not locale.startswith("en"):
        home.i18n.start_from(locale)
    return home


def text_of(words: tuple[str, ...]) -> str:
    """Return the words on the command line or, if there are none, standard input."""
    if words in ((), ("-",)):
        from brain.channels.terminal.messages import TEXT_MAX_CHARS

        # Read just enough to tell that it is too long. A character takes at most four bytes.
        return sys.stdin.buffer.read(4 * (TEXT_MAX_CHARS + 2)).decode("utf-8-sig", errors="replace")
    return " ".join(words)
