"""Reads text and CSV, in whatever encoding they were saved."""

from brain.readers.faults import FileFault, PermanentFailure
from brain.readers.formats import FileText, Source
from brain.text.encodings import decoded


def read(source: Source) -> FileText:
    if (text := decoded(source.content)) is None:
        raise PermanentFailure(FileFault.UNREADABLE)
    return FileText.unpaged(text)
