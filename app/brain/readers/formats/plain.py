"""Reads text and CSV, in whatever encoding they were saved."""

from brain.readers.formats import FileText, Source


def read(source: Source) -> FileText:
    return FileText.unpaged(source.text)
