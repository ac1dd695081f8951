"""Reads the names of the files in a zip archive. Their contents stay packed."""

import io
from zipfile import ZipFile

from brain.readers.formats import FileText, Source
from brain.text.encodings import readable

_IS_UTF_8 = 0x800


def read(source: Source) -> FileText:
    entries = [
        entry
        for entry in ZipFile(io.BytesIO(source.content)).infolist()
        if not entry.filename.startswith("__MACOSX/")
    ]
    # A name with no flag is in the encoding of whoever packed it, and `zipfile` took it for cp437.
    unflagged = "\n".join(entry.filename for entry in entries if not entry.flag_bits & _IS_UTF_8)
    flagged = [entry.filename for entry in entries if entry.flag_bits & _IS_UTF_8]
    return FileText.unpaged("\n".join([*flagged, readable(unflagged.encode("cp437"))]).strip())
