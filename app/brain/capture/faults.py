"""Why a file, a transcript or a text version is missing. Short-lived readers import this too."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain.locales import Words

TELEGRAM_MEGABYTES = 20
PAGE_MEGABYTES = 10
UNPACKED_MEGABYTES = 100
TEXT_MEGABYTES = 5


class Fault(StrEnum):
    DELAYED = auto()  # The only one that may yet pass.
    OVER_TELEGRAM_LIMIT = auto()
    LARGE_PAGE = auto()
    EXPANDS = auto()
    LONG_TEXT = auto()
    TOO_COSTLY = auto()
    LOCKED = auto()
    UNREADABLE = auto()
    NO_TEXT = auto()
    NOT_PUBLIC = auto()
    UNREACHABLE = auto()
    WITHHELD = auto()


class Hopeless(Exception):
    """Another try would end the same way."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def explain(words: "Words", fault: Fault) -> str:
    match fault:
        case Fault.DELAYED:
            return words.gettext("It has failed so far, and will be tried again.")
        case Fault.OVER_TELEGRAM_LIMIT:
            return words.gettext(
                "Telegram lets a bot download no more than {size} MB.", size=TELEGRAM_MEGABYTES
            )
        case Fault.LARGE_PAGE:
            return words.gettext("The page is over the limit of {size} MB.", size=PAGE_MEGABYTES)
        case Fault.EXPANDS:
            return words.gettext(
                "It unpacks to more than the limit of {size} MB.", size=UNPACKED_MEGABYTES
            )
        case Fault.LONG_TEXT:
            return words.gettext("Its text is over the limit of {size} MB.", size=TEXT_MEGABYTES)
        case Fault.TOO_COSTLY:
            return words.gettext("Reading it takes too much time or memory.")
        case Fault.LOCKED:
            return words.gettext("It is protected by a password.")
        case Fault.UNREADABLE:
            return words.gettext("It is damaged, or in a format that I cannot read.")
        case Fault.NO_TEXT:
            return words.gettext("I found no text in it.")
        case Fault.NOT_PUBLIC:
            return words.gettext("It is not a public web address.")
        case Fault.UNREACHABLE:
            return words.gettext("The site does not answer.")
        case Fault.WITHHELD:
            return words.gettext("The site has no such page, or does not show it to me.")
