"""What came of fetching a feed. It passes from the reader process to the unit that started it."""

from enum import StrEnum, auto
from typing import NamedTuple

FEED_MEGABYTES = 30


class FeedFault(StrEnum):
    UNREACHABLE = auto()
    REFUSED = auto()
    TOO_LARGE = auto()
    NOT_A_CALENDAR = auto()
    FAILED = auto()  # On our side, as with a full disk.


class Contents(NamedTuple):
    digest: str  # Of the feed and the days that were expanded.
    name: str
    skipped: list[str]  # The titles of the series that could not be read.
