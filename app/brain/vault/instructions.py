import re

# In any case for the names that are read as instructions, but `Claude Monet.md` is a card.
_NAME = re.compile(r"CLAUDE.*\.md|(?i:claude(\.local)?\.md|agents\.md)")


def is_instructions(path: str) -> bool:
    """Whether this is a file that tells an agent how to behave."""
    return bool(_NAME.fullmatch(path.rpartition("/")[2]))
