"""Why a file, a transcript or a text version is missing. Short-lived readers import this too."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING

from brain.errors import BrainError

if TYPE_CHECKING:
    from brain.locales import Words

TELEGRAM_MEGABYTES = 20
PAGE_MEGABYTES = 10
UNPACKED_MEGABYTES = 100
TEXT_MEGABYTES = 5


class Fault(StrEnum):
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
    # These may yet pass.
    DELAYED = auto()
    TELEGRAM_DOWN = auto()
    DEEPGRAM_DOWN = auto()
    DEEPGRAM_KEY = auto()
    DEEPGRAM_CREDIT = auto()
    NO_SPEECH_ENGINE = auto()
    SPEECH_MODEL = auto()
    SPEECH_LANGUAGE = auto()


class Failure(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Hopeless(Failure):
    """Another try would end the same way."""


class Passing(Failure, BrainError):
    """It is worth another try."""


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
        case Fault.TELEGRAM_DOWN:
            return words.gettext("Telegram does not hand it over.")
        case Fault.DEEPGRAM_DOWN:
            return words.gettext("Deepgram does not answer properly.")
        case Fault.DEEPGRAM_KEY:
            return words.gettext("Deepgram needs a valid key. Check DEEPGRAM_API_KEY.")
        case Fault.DEEPGRAM_CREDIT:
            return words.gettext("The Deepgram account has no credit left.")
        case Fault.NO_SPEECH_ENGINE:
            return words.gettext(
                "Install the `speech` extra or, for a language that Deepgram knows, set "
                "DEEPGRAM_API_KEY."
            )
        case Fault.SPEECH_MODEL:
            return words.gettext("The speech model cannot be loaded. Check WHISPER_MODEL.")
        case Fault.SPEECH_LANGUAGE:
            return words.gettext(
                "The speech model does not know that language. Check SPEECH_LANGUAGE."
            )
