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
    unflagged = "\n".join(e.orig_filename for e in entries if not e.flag_bits & _IS_UTF_8)
    flagged = [e.filename for e in entries if e.flag_bits & _IS_UTF_8]
    return FileText.unpaged("\n".join([*flagged, readable(unflagged.encode("cp437"))]).strip())
