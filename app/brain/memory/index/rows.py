"""Puts one note into `index.db`, or takes it out, writing only the rows that differ."""

import hashlib
import json
import operator
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, time, tzinfo
from itertools import takewhile
from pathlib import Path
from sqlite3 import Connection, Row
from typing import NamedTuple

from brain.memory.index import scan
from brain.memory.index.columns import SHIFT, NoteFault, NoteKind, listed
from brain.memory.index.lexicon import Learner
from brain.memory.index.parse import NAME_ONLY, NoteParser, ParsedNote, Section
from brain.memory.index.readings import Readings
from brain.memory.index.tables import Tables
from brain.readers import open_file, versions
from brain.readers.formats import HEAD_BYTES, format_of
from brain.vault.names import fold, is_note, name_of
from brain.vault.schema import DAILY, outline

EMBEDDED_MAX_CHARS = 1000
Rows = Mapping[int, Sequence[object]]
_COLUMNS = {"section_terms": "name, text, near, far", "note_terms": "name, text"}
_FILE = ParsedNote(NoteKind.FILE, sections=NAME_ONLY)
_UNREAD = {
    scan.SYMLINK: ParsedNote(NoteKind.FILE, NoteFault.SYMLINK, sections=NAME_ONLY),
    scan.BAD_NAME: ParsedNote(NoteKind.IGNORED, NoteFault.NAME),
    scan.CLOSED_FOLDER: ParsedNote(NoteKind.IGNORED, NoteFault.UNREADABLE),
}


def sections_of(db: Connection, note: int) -> list[Section]:
    rows = db.execute(
        f"SELECT {', '.join(Section._fields)} FROM sections WHERE id >= ? AND id < ? ORDER BY id",
        (note << SHIFT, note + 1 << SHIFT),
    )
    return list(map(Section._make, rows))


class Loaded(NamedTuple):
    parsed: ParsedNote
    stamp: int
    modified: float = 0.0
    format: str | None = None  # Of a file that is not a note, if it may have words.


def load(parser: NoteParser, root: Path, path: str, stamp: int) -> Loaded:
    if unread := _UNREAD.get(stamp):
        return Loaded(unread, stamp)
    try:
        if not is_note(path):
            modified = os.lstat(f"{root}/{path}").st_mtime
            return Loaded(_FILE, stamp, modified, format_of(path) or _format_within(root, path))
        content, status = scan.content_of(root, path)
    except OSError:
        return Loaded(parser.read(path, None), stamp)
    stamp = scan.settled_stamp(status)
    return Loaded(parser.read(path, content), stamp, status.st_mtime)


def _format_within(root: Path, path: str) -> str | None:
    with suppress(OSError), open_file(f"{root}/{path}") as file:
        return format_of(path, file.read(HEAD_BYTES))
    return None


class Indexer:
    def __init__(self, db: Connection, zone: tzinfo) -> None:
        self._db, self._zone, self._tables = db, zone, Tables(db)
        self._learner, self._readings = Learner(), Readings(db)
        self.has_unread = False  # A file has come whose words are still to be read.

    def row(self, path: str) -> Row | None:
        row: Row | None = self._db.execute("SELECT * FROM notes WHERE path = ?", [path]).fetchone()
        return row

    def put(self, path: str, loaded: Loaded, old: Row | None) -> Row:
        parsed, stamp, modified, format = loaded
        values = self._values(parsed) | {"path": path, "stamp": stamp, "modified": modified}
        values |= {"id": old["id"] if old else None, "name": fold(name_of(path))}
        values |= {"stem": name_of(path), "folder": path.rpartition("/")[0]}
        names = filter(None, {name_of(path), parsed.title, *parsed.aliases})
        values["called"] = "\n".join(["", *sorted(map(self._called, names)), ""])
        if old:
            self._tables.remove(path)
            self._readings.remove(path)
            # Not REPLACE: its savepoint would make FTS5 write out a segment for every note.
            self._db.execute("DELETE FROM notes WHERE id = ?", [old["id"]])
        self._db.execute(
            f"INSERT INTO notes ({', '.join(values)}) VALUES (:{', :'.join(values)})", values
        )
        new = self.row(path)
        assert new
        self._replace_sections(old, new, parsed.sections)
        self._tables.add(path, parsed.records)
        if not old or old["kind"] != new["kind"]:
            self._tables.came_or_went(path)
        if format:
            self._readings.add(path, stamp, modified, format)
            self.has_unread = True
        self._read_source_again(path)
        return new

    def put_words(self, path: str, sections: list[Section]) -> None:
        """Index what was read from a file that is not a note."""
        row = self.row(path)
        assert row
        self._replace_sections(row, row, sections[: 1 << SHIFT] or NAME_ONLY)

    def remove(self, old: Row) -> None:
        self._replace_sections(old, old, [])
        self._db.execute("DELETE FROM notes WHERE id = ?", [old["id"]])
        self._tables.remove(old["path"])
        self._tables.came_or_went(old["path"])
        self._readings.remove(old["path"])
        self._read_source_again(old["path"])

    def _read_source_again(self, path: str) -> None:
        """Have `a.docx` looked at anew when `a.docx.md`, which may hold its words, has changed."""
        source = path.removesuffix(versions.JPEG if path.endswith(versions.JPEG) else versions.NOTE)
        if source != path and (format := format_of(source)) and not is_note(source):
            row = self.row(source)
            if row and row["kind"] == NoteKind.FILE and not row["fault"]:
                self.put(source, Loaded(_FILE, row["stamp"], row["modified"], format), row)

    def finish(self) -> None:
        """Write what is left to write, before the transaction ends."""
        self._tables.write()
        self._learner.save(self._db)

    def _called(self, name: str) -> str:
        return " ".join(self._learner.of_text(name).split())

    def _values(self, parsed: ParsedNote) -> dict[str, object]:
        written, used = parsed.properties, parsed.used
        accesses = str(written.get("access_count", ""))
        return {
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
            "dated": used and datetime.combine(used, time(12), self._zone).timestamp(),
            "digest": parsed.digest,
            "plain_type": DAILY if parsed.type == DAILY else _keyword(parsed, "type"),
            "status": _keyword(parsed, "status"),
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
            "INSERT INTO sections VALUES (?, ?, ?, ?, ?, ?)",
            [
                (
                    first + place,
                    *section,
                    _digest(text_to_embed(new["path"], new["kind"], *section[:2])),
                )
                for place, section in enumerate(sections[same:], same)
            ],
        )
        with self._learner.known():
            was = _terms(old or new, before, self._learner.of_text)
        now = _terms(new, sections, self._learner.of_text)
        for table, gone, come in zip(_COLUMNS, was, now, strict=True):
            self._replace_terms(table, gone, come)

    def _replace_terms(self, table: str, old: Rows, new: Rows) -> None:
        """Write the rows of a full-text table that differ between `old` and `new`.

        These tables keep no text, so FTS5 needs a row's old terms in order to delete it.
        """
        columns = _COLUMNS[table]
        marks = ", ?" * len(columns.split())
        for command, rows, others in (("'delete'", old, new), ("NULL", new, old)):
            if changed := [(key, *row) for key, row in rows.items() if others.get(key) != row]:
                self._db.executemany(
                    f"INSERT INTO {table} ({table}, rowid, {columns}) VALUES ({command}, ?{marks})",
                    changed,
                )


def _keyword(parsed: ParsedNote, key: str) -> str | None:
    """Return the first value of one of the owner's properties, folded. A link gives its name."""
    rows = parsed.records.get("properties", ())
    value = next((str(row[1]) for row in rows if row[0] == key and not row[-1]), "")
    if value.startswith("[["):
        value = name_of(value.strip("[]").partition("|")[0])
    return fold(value) or None


def text_to_embed(path: str, kind: str, heading: str, text: str) -> str:
    """Return the text from which a section's vector is made."""
    return (
        text[:EMBEDDED_MAX_CHARS]
        if kind == NoteKind.DATED
        else f"{name_of(path)}. {heading}\n{text[:EMBEDDED_MAX_CHARS]}"
    )


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


def _terms(
    note: Row, sections: Sequence[Section], indexed: Callable[[str], str]
) -> tuple[Rows, Rows]:
    """Return a note's rows for `section_terms` and for `note_terms`."""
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
        has_pages = note["kind"] == NoteKind.FILE  # Their numbers are not its words.
        heads = ["" if has_pages else indexed(section.heading) for section in sections]
        around = [("", "")] * len(texts)
    whole = " ".join(heads + texts)
    if name:
        heads[0] = name if sections[0].heading == note["title"] else f"{name} {heads[0]}"
    rows = {first + i: (heads[i], texts[i], *around[i]) for i in range(len(texts))}
    return rows, {note["id"]: (name, whole)}
