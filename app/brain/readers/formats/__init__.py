"""The formats whose words can be read. Each has a module here, with a `read(Source)`.

Those modules load heavy libraries, so only the short-lived process imports them.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

from brain.readers.faults import FileFailure, FileFault, PermanentFailure
from brain.text import fenced
from brain.text.encodings import decoded

_SUFFIXES = {
    "pdf": "pdf",
    "office": "doc docx docm odt rtf epub xls xlsx xlsm xlsb ods ppt pptx pptm pps ppsx odp",
    "invitation": "ics ical icalendar",
    "picture": "jpg jpeg png webp gif bmp tif tiff avif heic heif",
    "mail": "eml",
    "contacts": "vcf vcard",
    "html": "html htm xhtml svg",
    "canvas": "canvas",
    "archive": "zip",
    "plain": "txt text csv tsv md markdown org rst tex srt vtt log json xml yaml yml base bib mdx"
    " qmd rmd adoc toml ini conf sql sh py js css",
}
_FORMATS = {
    f".{suffix}": name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()
}
HEAD_BYTES = 1024
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Source(NamedTuple):
    name: str
    content: bytes
    zone: str = "UTC"
    ocr: str = "off"  # Tesseract's languages.

    @property
    def text(self) -> str:
        if not (found := decoded(self.content)):
            raise PermanentFailure(FileFault.UNREADABLE)
        return found.text


class Page(NamedTuple):
    number: int | None  # From 1. None in a format that has no pages.
    text: str


class FileText(NamedTuple):
    pages: list[Page]  # Those that have words.
    fault: FileFault | None = None  # Why some are missing or, if there are no pages, all.

    @classmethod
    def unpaged(cls, text: str) -> "FileText":
        return cls([Page(None, text)] if text.strip() else [])


def format_of(name: str, content: bytes = b"") -> str | None:
    """Return the format that a file's suffix names, or else that its first `HEAD_BYTES` show."""
    if format := _FORMATS.get(name[name.rfind(".") :].lower()):
        return format
    if content.startswith(b"%PDF-"):
        return "pdf"
    head = content[:HEAD_BYTES]
    text = head.decode("utf-16" if head.startswith(_UTF_16) else "latin-1", errors="replace")
    return "plain" if text and not _BINARY.search(text) else None


def read(source: Source, format: str | None = None) -> FileText:
    """Read a file in this very process. Raise `PermanentFailure` if it gives no words at all."""
    if not (format := format or format_of(source.name, source.content)):
        raise PermanentFailure(FileFault.UNREADABLE)
    module = import_module(f"{__name__}.{format}")
    with refusing_damage():
        text: FileText = module.read(source)
    if not text.pages:
        raise PermanentFailure(text.fault or FileFault.NO_TEXT)
    return text


def markdown(source: Source, format: str | None = None) -> str:
    """Read a file in this very process, as one text that says what it lacks."""
    pages, fault = read(source, format)
    is_markdown = source.name.lower().endswith((".md", ".md.txt", ".markdown"))
    if (format or format_of(source.name)) == "plain" and not is_markdown:
        return fenced(pages[0].text.replace("\r\n", "\n"))
    texts = [f"## Page {number}\n\n{text}" if number else text for number, text in pages]
    if fault:
        texts.append("(Some pages are scanned or damaged, and are not included.)")
    return "\n\n".join(texts)


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Take any error of a library for a damaged file. Each has errors of its own for those."""
    try:
        yield
    except (FileFailure, MemoryError):
        raise
    except Exception as error:
        raise PermanentFailure(FileFault.UNREADABLE) from error
