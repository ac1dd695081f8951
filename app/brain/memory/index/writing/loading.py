"""Reads one file and makes its rows. It needs no database, so a second process can do it."""

import hashlib
import json
import os
from contextlib import suppress
from datetime import UTC, datetime, time, tzinfo
from pathlib import Path
from typing import Any, NamedTuple

from brain.memory.index import scan, terms
from brain.memory.index.columns import NoteFault, NoteKind, listed
from brain.memory.index.parse import NAME_ONLY, NoteParser, ParsedNote, Section
from brain.memory.index.records import Record
from brain.readers import open_file
from brain.readers.formats import HEAD_BYTES, format_of
from brain.vault.names import fold, is_note, name_of
from brain.vault.schema import DAILY, outline

EMBEDDED_MAX_CHARS = 1000
_FILE = ParsedNote(NoteKind.FILE, sections=NAME_ONLY)
_UNREAD = {
    scan.SYMLINK: ParsedNote(NoteKind.FILE, NoteFault.SYMLINK, sections=NAME_ONLY),
    scan.BAD_NAME: ParsedNote(NoteKind.IGNORED, NoteFault.NAME),
    scan.CLOSED_FOLDER: ParsedNote(NoteKind.IGNORED, NoteFault.UNREADABLE),
}


class Loaded(NamedTuple):
    columns: dict[str, Any]  # Of `notes`, but for the id.
    sections: list[tuple[Section, int]]  # Each with its digest.
    records: dict[str, list[Record]]  # By table.
    format: str | None  # Of a file that is not a note, if it may have words.


def load(parser: NoteParser, root: Path, path: str, stamp: int, zone: tzinfo) -> Loaded:
    if unread := _UNREAD.get(stamp):
        return _loaded(path, unread, stamp, 0, zone)
    try:
        if not is_note(path):
            modified = os.lstat(f"{root}/{path}").st_mtime
            format = format_of(path) or _format_within(root, path)
            return unread_file(path, stamp, modified, format)
        content, status = scan.content_of(root, path)
    except OSError:
        return _loaded(path, parser.read(path, None), stamp, 0, zone)
    stamp = scan.settled_stamp(status)
    return _loaded(path, parser.read(path, content), stamp, status.st_mtime, zone)


def unread_file(path: str, stamp: int, modified: float, format: str | None) -> Loaded:
    """Return the rows of a file that is not a note, before its words are read."""
    return _loaded(path, _FILE, stamp, modified, UTC)._replace(format=format)


def with_digests(path: str, kind: str, sections: list[Section]) -> list[tuple[Section, int]]:
    return [(each, _digest(text_to_embed(path, kind, *each[:2]))) for each in sections]


def text_to_embed(path: str, kind: str, heading: str, text: str) -> str:
    """Return the text from which a section's vector is made."""
    return (
        text[:EMBEDDED_MAX_CHARS]
        if kind == NoteKind.DATED
        else f"{name_of(path)}. {heading}\n{text[:EMBEDDED_MAX_CHARS]}"
    )


def _loaded(path: str, parsed: ParsedNote, stamp: int, modified: float, zone: tzinfo) -> Loaded:
    columns = _columns(path, parsed, zone) | {"stamp": stamp, "modified": modified}
    return Loaded(columns, with_digests(path, parsed.kind, parsed.sections), parsed.records, None)


def _format_within(root: Path, path: str) -> str | None:
    with suppress(OSError), open_file(f"{root}/{path}") as file:
        return format_of(path, file.read(HEAD_BYTES))
    return None


def _columns(path: str, parsed: ParsedNote, zone: tzinfo) -> dict[str, object]:
    written, used = parsed.properties, parsed.used
    accesses = str(written.get("access_count", ""))
    names = filter(None, {name_of(path), parsed.title, *parsed.aliases})
    called = sorted(" ".join(terms.indexed(name).split()) for name in names)
    return {
        "path": path,
        "name": fold(name_of(path)),
        "stem": name_of(path),
        "folder": path.rpartition("/")[0],
        "called": "\n".join(["", *called, ""]),
        "kind": parsed.kind,
        "fault": parsed.fault,
        "type": parsed.type,
        "title": parsed.title,
        "description": " ".join(" ".join(listed(written.get("description"))).split()),
        "aliases": "\n".join(parsed.aliases),
        "tags": "\n".join(parsed.tags),
        "links": "\n".join(target.replace("\n", " ") for target in parsed.links),
        "properties": json.dumps(written, ensure_ascii=False),
        "outline": json.dumps(outline(written)),
        "core": parsed.kind is NoteKind.NOTE and str(written.get("tier")).lower() == "core",
        "accesses": int(accesses[:9]) if accesses.isdecimal() else 0,
        "day": parsed.day and parsed.day.isoformat(),
        "dated": used and datetime.combine(used, time(12), zone).timestamp(),
        "digest": parsed.digest,
        "plain_type": DAILY if parsed.type == DAILY else _keyword(parsed, "type"),
        "status": _keyword(parsed, "status"),
    }


def _keyword(parsed: ParsedNote, key: str) -> str | None:
    """Return the first value of one of the owner's properties, folded. A link gives its name."""
    rows = parsed.records.get("properties", ())
    value = next((str(row[1]) for row in rows if row[0] == key and not row[-1]), "")
    if value.startswith("[["):
        value = name_of(value.strip("[]").partition("|")[0])
    return fold(value) or None


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
