"""Recognises the files that an agent reads as instructions, such as `CLAUDE.md`."""

import re

# The exact names match in any case. A longer one needs capitals, since `Claude Monet.md` is a card.
_NAME = re.compile(r"CLAUDE.*\.md|(?i:claude(\.local)?\.md|agents\.md)")


def is_instructions(path: str) -> bool:
    """Whether this is a file that tells an agent how to behave."""
    return bool(_NAME.fullmatch(path.rpartition("/")[2]))
