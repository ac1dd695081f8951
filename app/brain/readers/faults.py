"""The reasons why a file, a transcript or a text version is missing.

The short-lived reader processes import this too, so it must stay quick to import.
"""

from enum import StrEnum, auto
from typing import TYPE_CHECKING

from brain.channels.capabilities import Capabilities
from brain.errors import BrainError

if TYPE_CHECKING:
    from brain.locales import Translator

FILE_MEGABYTES = 200
PAGE_MEGABYTES = 10
UNPACKED_MEGABYTES = 100
TEXT_MEGABYTES = 5
MAX_SCANNED_PAGES = 100


class FileFault(StrEnum):
    OVER_DOWNLOAD_LIMIT = auto()
    LARGE_FILE = auto()
    LARGE_PAGE = auto()
    EXPANDS = auto()
    LONG_TEXT = auto()
    LONG_SCAN = auto()
    NO_OCR = auto()
    TOO_COSTLY = auto()
    LOCKED = auto()
    UNREADABLE = auto()
    NO_TEXT = auto()
    NOT_PUBLIC = auto()
    ACTS = auto()
    UNREACHABLE = auto()
    WITHHELD = auto()
    # The rest are temporary, so the work is tried again.
    DELAYED = auto()
    CHANNEL_DOWN = auto()
    BOT_API_FOLDER = auto()
    DEEPGRAM_DOWN = auto()
    DEEPGRAM_KEY = auto()
    DEEPGRAM_CREDIT = auto()
    NO_SPEECH_ENGINE = auto()
    SPEECH_MODEL = auto()
    SPEECH_LANGUAGE = auto()
    # These come with a transcript.
    LANGUAGE_LACKING = auto()
    UNSURE = auto()


class FileFailure(Exception):
    def __init__(self, fault: FileFault) -> None:
        self.fault = fault


class PermanentFailure(FileFailure):
    """A failure that another try would only repeat."""


class TransientFailure(FileFailure, BrainError):
    """A failure that is worth another try."""


def explain(i18n: "Translator", fault: FileFault, channel: Capabilities) -> str:
    """Return the reason for the owner. `channel` is where the file was sent."""
    match fault:
        case FileFault.DELAYED:
            return i18n.gettext("It has failed so far, and will be tried again.")
        case FileFault.OVER_DOWNLOAD_LIMIT:
            return i18n.gettext(
                "{channel} lets a bot download no more than {size} MB.",
                channel=channel.title,
                size=channel.max_download_mb,
            )
        case FileFault.LARGE_FILE:
            return i18n.gettext("The file is over the limit of {size} MB.", size=FILE_MEGABYTES)
        case FileFault.LARGE_PAGE:
            return i18n.gettext("The page is over the limit of {size} MB.", size=PAGE_MEGABYTES)
        case FileFault.EXPANDS:
            return i18n.gettext(
                "It unpacks to more than the limit of {size} MB.", size=UNPACKED_MEGABYTES
            )
        case FileFault.LONG_TEXT:
            return i18n.gettext("Its text is over the limit of {size} MB.", size=TEXT_MEGABYTES)
        case FileFault.LONG_SCAN:
            return i18n.gettext(
                "Only its first {count} scanned pages are read.", count=MAX_SCANNED_PAGES
            )
        case FileFault.NO_OCR:
            return i18n.gettext(
                "Pictures and scans need Tesseract, with each language in OCR_LANGUAGES."
            )
        case FileFault.TOO_COSTLY:
            return i18n.gettext("Reading it takes too much time or memory.")
        case FileFault.LOCKED:
            return i18n.gettext("It is protected by a password.")
        case FileFault.UNREADABLE:
            return i18n.gettext("It is damaged, or in a format that I cannot read.")
        case FileFault.NO_TEXT:
            return i18n.gettext("I found no text in it.")
        case FileFault.NOT_PUBLIC:
            return i18n.gettext("It is not a public web address.")
        case FileFault.ACTS:
            return i18n.gettext("I did not open it: it may sign you in, or work only once.")
        case FileFault.UNREACHABLE:
            return i18n.gettext("The site does not answer.")
        case FileFault.WITHHELD:
            return i18n.gettext("The site has no such page, or does not show it to me.")
        case FileFault.CHANNEL_DOWN:
            return i18n.gettext("{channel} does not hand it over.", channel=channel.title)
        case FileFault.BOT_API_FOLDER:
            return i18n.gettext(
                "Set TELEGRAM_FILES_DIR to the folder of your Bot API server, and let me read it."
            )
        case FileFault.DEEPGRAM_DOWN:
            return i18n.gettext("Deepgram does not answer properly.")
        case FileFault.DEEPGRAM_KEY:
            return i18n.gettext("Deepgram needs a valid key. Check DEEPGRAM_API_KEY.")
        case FileFault.DEEPGRAM_CREDIT:
            return i18n.gettext("The Deepgram account has no credit left.")
        case FileFault.NO_SPEECH_ENGINE if i18n.is_server:
            return i18n.gettext(
                "Set `brain_extras` to true or, for a language that Deepgram knows, set "
                "DEEPGRAM_API_KEY."
            )
        case FileFault.NO_SPEECH_ENGINE:
            return i18n.gettext(
                "Install the `speech` extra or, for a language that Deepgram knows, set "
                "DEEPGRAM_API_KEY."
            )
        case FileFault.LANGUAGE_LACKING:
            return i18n.gettext(
                "⚠️ These may not be the words that were spoken: the speech model does not know "
                "your language. It needs SPEECH_LANGUAGE, and a WHISPER_MODEL that is tuned for it."
            )
        case FileFault.UNSURE:
            return i18n.gettext(
                "⚠️ These may not be the words that were spoken: the recording is unclear, or in a "
                "language that the speech model does not know."
            )
        case FileFault.SPEECH_MODEL:
            return i18n.gettext("The speech model cannot be loaded. Check WHISPER_MODEL.")
        case FileFault.SPEECH_LANGUAGE:
            return i18n.gettext(
                "The speech model does not know that language. Check SPEECH_LANGUAGE."
            )
