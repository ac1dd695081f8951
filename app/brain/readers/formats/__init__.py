"""The formats whose words can be read. Each has a module here, with a `read(Source)`.

Those modules load heavy libraries, so only the short-lived process imports them.
"""

from importlib import import_module
from typing import NamedTuple

from brain.readers.faults import FileFault, PermanentFailure

_SUFFIXES = {
    "pdf": "pdf",
    "office": "doc docx docm odt rtf epub xls xlsx xlsm xlsb ods ppt pptx pptm pps ppsx odp",
    "invitation": "ics ical icalendar",
    "plain": "txt text csv tsv srt vtt org rst tex markdown",
}
_FORMATS = {
    f".{suffix}": name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()
}


class Source(NamedTuple):
    name: str
    content: bytes
    zone: str = "UTC"
    ocr: str = "off"  # Tesseract's languages.


class Page(NamedTuple):
    number: int | None  # From 1. None in a format that has no pages.
    text: str


class FileText(NamedTuple):
    pages: list[Page]  # Those that have words.
    fault: FileFault | None = None  # Why some are missing or, if there are no pages, all.

    @classmethod
    def unpaged(cls, text: str) -> "FileText":
        return cls([Page(None, text)] if text.strip() else [])


def format_of(name: str) -> str | None:
    return _FORMATS.get(name[name.rfind(".") :].lower())


def read(source: Source, format: str | None = None) -> FileText:
    """Read a file in this very process. Raise `PermanentFailure` if it gives no words at all."""
    if not (format := format or format_of(source.name)):
        raise PermanentFailure(FileFault.UNREADABLE)
    text: FileText = import_module(f"{__name__}.{format}").read(source)
    if not text.pages:
        raise PermanentFailure(text.fault or FileFault.NO_TEXT)
    return text


def markdown(source: Source, format: str | None = None) -> str:
    """Read a file in this very process, as one text."""
    return "\n\n".join(page.text for page in read(source, format).pages)
