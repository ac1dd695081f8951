"""Puts one note into `index.db`, or takes it out, writing only the rows that differ."""

import operator
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from sqlite3 import Connection, Row

from brain.memory.index.columns import SHIFT, NoteKind
from brain.memory.index.lexicon import Learner
from brain.memory.index.parse import NAME_ONLY, Section
from brain.memory.index.readings import Readings
from brain.memory.index.writing.loading import Loaded, unread_file, with_digests
from brain.memory.index.writing.tables import Tables
from brain.readers import versions
from brain.readers.formats import format_of
from brain.vault.names import is_note, name_of

Rows = Mapping[int, Sequence[object]]
_COLUMNS = {"section_terms": "name, text, near, far", "note_terms": "name, text"}


def _sections_of(db: Connection, note: int) -> list[Section]:
    rows = db.execute(
        f"SELECT {', '.join(Section._fields)} FROM sections WHERE id >= ? AND id < ? ORDER BY id",
        (note << SHIFT, note + 1 << SHIFT),
    )
    return list(map(Section._make, rows))


class Indexer:
    def __init__(self, db: Connection) -> None:
        self._db, self._tables = db, Tables(db)
        self._learner, self._readings = Learner(), Readings(db)
        self.has_unread = False  # A file has come whose words are still to be read.

    def row(self, path: str) -> Row | None:
        row: Row | None = self._db.execute("SELECT * FROM notes WHERE path = ?", [path]).fetchone()
        return row

    def put(self, path: str, loaded: Loaded, old: Row | None) -> Row:
        values = loaded.columns | {"id": old["id"] if old else None}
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
        self._replace_sections(old, new, loaded.sections)
        self._tables.add(path, loaded.records)
        if not old or old["kind"] != new["kind"]:
            self._tables.came_or_went(path)
        if loaded.format:
            self._readings.add(path, new["stamp"], new["modified"], loaded.format)
            self.has_unread = True
        self._read_source_again(path)
        return new

    def put_words(self, path: str, sections: list[Section]) -> None:
        """Index what was read from a file that is not a note."""
        row = self.row(path)
        assert row
        kept = sections[: 1 << SHIFT] or NAME_ONLY
        self._replace_sections(row, row, with_digests(path, row["kind"], kept))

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
                self.put(source, unread_file(source, row["stamp"], row["modified"], format), row)

    def finish(self) -> None:
        """Write what is left to write, before the transaction ends."""
        self._tables.write()
        self._learner.save(self._db)

    def _replace_sections(
        self, old: Row | None, new: Row, stored: list[tuple[Section, int]]
    ) -> None:
        sections = [section for section, _ in stored]
        before = _sections_of(self._db, old["id"]) if old else []
        # A daily note grows at its end, and only the last entries' neighbours change.
        same = sum(takewhile(bool, map(operator.eq, before, sections)))
        first = new["id"] << SHIFT
        if len(before) > same:
            self._db.execute(
                "DELETE FROM sections WHERE id >= ? AND id < ?", (first + same, first + len(before))
            )
        self._db.executemany(
            "INSERT INTO sections VALUES (?, ?, ?, ?, ?, ?)",
            [(key, *section, digest) for key, (section, digest) in enumerate(stored, first)][same:],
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
