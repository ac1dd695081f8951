"""Puts one note into `index.db`, or takes it out, writing only the rows that differ."""

import hashlib
import json
import operator
from collections.abc import Mapping, Sequence
from datetime import datetime, time, tzinfo
from itertools import takewhile
from pathlib import Path
from sqlite3 import Connection, Row
from typing import NamedTuple

from brain.memory.index import scan
from brain.memory.index.parse import NoteFault, NoteKind, NoteParser, ParsedNote, Section, listed
from brain.memory.index.terms import indexed
from brain.vault.resolver import fold, name_of

SHIFT = 16  # A section's id is its note's id shifted by this, plus its place.
GIST_MAX_CHARS = 1000
Rows = Mapping[int, Sequence[object]]
_COLUMNS = {"section_terms": "name, text, near, far", "note_terms": "name, text"}
_UNREAD = {
    scan.OTHER_FILE: ParsedNote(NoteKind.FILE),
    scan.SYMLINK: ParsedNote(NoteKind.FILE, NoteFault.SYMLINK),
    scan.BAD_NAME: ParsedNote(NoteKind.IGNORED, NoteFault.NAME),
    scan.CLOSED_FOLDER: ParsedNote(NoteKind.IGNORED, NoteFault.UNREADABLE),
}


def sections_of(db: Connection, note: int) -> list[Section]:
    rows = db.execute(
        "SELECT heading, text, outside FROM sections WHERE id >= ? AND id < ? ORDER BY id",
        (note << SHIFT, note + 1 << SHIFT),
    )
    return [Section(heading, text, bool(outside)) for heading, text, outside in rows]


class Loaded(NamedTuple):
    reading: ParsedNote
    stamp: int
    modified: float = 0.0


def load(reader: NoteParser, root: Path, path: str, stamp: int) -> Loaded:
    if unread := _UNREAD.get(stamp):
        return Loaded(unread, stamp)
    try:
        content, status = scan.content_of(root, path)
    except OSError:
        return Loaded(reader.read(path, None), stamp)
    stamp = scan.settled_stamp(status)
    return Loaded(reader.read(path, content), stamp, status.st_mtime)


class Indexer:
    def __init__(self, db: Connection, zone: tzinfo) -> None:
        self._db, self._zone = db, zone

    def row(self, path: str) -> Row | None:
        row: Row | None = self._db.execute("SELECT * FROM notes WHERE path = ?", [path]).fetchone()
        return row

    def put(self, path: str, loaded: Loaded, old: Row | None) -> Row:
        reading, stamp, modified = loaded
        values = self._values(reading) | {"path": path, "stamp": stamp, "modified": modified}
        values |= {"id": old["id"] if old else None, "name": fold(name_of(path))}
        if old:
            # Not REPLACE: its savepoint would make FTS5 write out a segment for every note.
            self._db.execute("DELETE FROM notes WHERE id = ?", [old["id"]])
        self._db.execute(
            f"INSERT INTO notes ({', '.join(values)}) VALUES (:{', :'.join(values)})", values
        )
        new = self.row(path)
        assert new
        self._replace_sections(old, new, reading.sections)
        return new

    def remove(self, old: Row) -> None:
        self._replace_sections(old, old, [])
        self._db.execute("DELETE FROM notes WHERE id = ?", [old["id"]])

    def _values(self, reading: ParsedNote) -> dict[str, object]:
        written, used = reading.properties, reading.used
        accesses = str(written.get("access_count", ""))
        return {
            "kind": reading.kind,
            "fault": reading.fault,
            "type": reading.type,
            "title": reading.title,
            "description": " ".join(" ".join(listed(written.get("description"))).split()),
            "aliases": "\n".join(reading.aliases),
            "tags": "\n".join(reading.tags),
            "links": "\n".join(target.replace("\n", " ") for target in reading.links),
            "properties": json.dumps(written, ensure_ascii=False),
            "core": reading.kind is NoteKind.NOTE and str(written.get("tier")).lower() == "core",
            "accesses": int(accesses[:9]) if accesses.isdecimal() else 0,
            "day": reading.day and reading.day.isoformat(),
            "dated": used and datetime.combine(used, time(12), self._zone).timestamp(),
            "digest": reading.digest,
        }

    def _replace_sections(self, old: Row | None, new: Row, sections: list[Section]) -> None:
        before = sections_of(self._db, old["id"]) if old else []
        # A daily note grows at its end, and only the last entries' neighbours change.
        same = sum(takewhile(bool, map(operator.eq, before, sections)))
        first = new["id"] << SHIFT
        if len(before) > same:
            self._db.execute(
                "DELETE FROM sections WHERE id >= ? AND id < ?", (first + same, first + len(before))
            )
        self._db.executemany(
            "INSERT INTO sections VALUES (?, ?, ?, ?, ?)",
            [
                (first + place, *section, _digest(gist(new["path"], new["kind"], *section[:2])))
                for place, section in enumerate(sections[same:], same)
            ],
        )
        was, now = _terms(old or new, before), _terms(new, sections)
        for table, gone, come in zip(_COLUMNS, was, now, strict=True):
            self._replace_terms(table, gone, come)

    def _replace_terms(self, table: str, old: Rows, new: Rows) -> None:
        """The tables keep no text, so a row is removed by giving its terms again."""
        columns = _COLUMNS[table]
        marks = ", ?" * len(columns.split())
        for command, rows, others in (("'delete'", old, new), ("NULL", new, old)):
            if changed := [(key, *row) for key, row in rows.items() if others.get(key) != row]:
                self._db.executemany(
                    f"INSERT INTO {table} ({table}, rowid, {columns}) VALUES ({command}, ?{marks})",
                    changed,
                )


def gist(path: str, kind: str, heading: str, text: str) -> str:
    """What is embedded of a section."""
    return (
        text[:GIST_MAX_CHARS]
        if kind == NoteKind.DATED
        else f"{name_of(path)}. {heading}\n{text[:GIST_MAX_CHARS]}"
    )


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


def _terms(note: Row, sections: Sequence[Section]) -> tuple[Rows, Rows]:
    """The rows of `section_terms` and of `note_terms`."""
    if not sections:
        return {}, {}
    first, texts = note["id"] << SHIFT, [indexed(section.text) for section in sections]
    if note["kind"] == NoteKind.DATED:
        name = ""
        heads = ["" if s.heading.endswith("]") else indexed(s.heading) for s in sections]
        padded = ["", "", *texts, ""]
        around = [(padded[i + 1], f"{padded[i]} {padded[i + 3]}") for i in range(len(texts))]
    else:
        names = dict.fromkeys([name_of(note["path"]), note["title"], *note["aliases"].split("\n")])
        name = indexed(" ".join(names))
        heads = [indexed(section.heading) for section in sections]
        around = [("", "")] * len(texts)
    whole = " ".join(heads + texts)
    if name:
        heads[0] = name if sections[0].heading == note["title"] else f"{name} {heads[0]}"
    rows = {first + i: (heads[i], texts[i], *around[i]) for i in range(len(texts))}
    return rows, {note["id"]: (name, whole)}
