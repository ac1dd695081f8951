"""Parses a note into what the index keeps of it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from brain.memory.index.columns import (
    BOOKKEEPING,
    JOINT,
    SECTION_MAX_CHARS,
    NoteFault,
    NoteKind,
    listed,
)
from brain.memory.index.records import Record, Records, flattened
from brain.readers.formats import Page
from brain.text import one_line
from brain.text.encodings import readable
from brain.vault.conflicts import is_conflict_copy
from brain.vault.errors import InvalidFrontmatter
from brain.vault.layout import Vault
from brain.vault.markdown import daily, frontmatter, obsidian_yaml, parse
from brain.vault.markdown.links import links_in
from brain.vault.markdown.quotations import is_outside
from brain.vault.schema import DAILY
from brain.vault.tasks.read import tasks_in

MAX_HEADINGS = 20_000
MAX_TIDY_BYTES = 2 * 2**20
MAP_MARK = "generated"
_PLACEHOLDER = re.compile(r"\{\{[^{}\n]*\}\}|<%")
# The lines of a generated map. Any other line in one was added by the owner, and is indexed.
_MAP_LINE = re.compile(r"^(- \[\[|- \[[^\]\n]*\]\(|#+ |[*_]\S|\|).*\n?", re.MULTILINE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PIECE = re.compile(
    rf".{{1,{SECTION_MAX_CHARS}}}\Z|.{{500,{SECTION_MAX_CHARS}}}\n"
    rf"|.{{500,{SECTION_MAX_CHARS}}}\s|.{{{SECTION_MAX_CHARS}}}",
    re.DOTALL,
)


class Section(NamedTuple):
    heading: str
    text: str
    outside: bool = False  # Somebody else's words throughout.
    has_properties: bool = False  # On its first line.


# A file whose text is not indexed has one empty section, so that it is found by its name.
NAME_ONLY = [Section("", "")]


@dataclass
class ParsedNote:
    kind: NoteKind
    fault: NoteFault | None = None
    type: str = ""
    title: str = ""
    aliases: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    properties: dict[str, str | list[str]] = field(default_factory=dict)
    day: date | None = None  # The day that it is about, or was made.
    used: date | None = None  # The last day on which it says that it was used.
    digest: str = ""  # Of the body, ignoring blank lines and trailing spaces.
    sections: list[Section] = field(default_factory=list)
    records: dict[str, list[Record]] = field(default_factory=dict)  # By table.


class NoteParser:
    def __init__(self, vault: Vault) -> None:
        self._vault, self._settings = vault, vault.settings

    def read(self, path: str, content: bytes | None) -> ParsedNote:
        if is_conflict_copy(path):
            return ParsedNote(NoteKind.CONFLICT, NoteFault.CONFLICT, sections=NAME_ONLY)
        if content is None:
            return ParsedNote(NoteKind.FILE, NoteFault.UNREADABLE, sections=NAME_ONLY)
        note = readable(content)
        source, body = frontmatter.split(note)
        try:
            typed, valid = frontmatter.properties(note), True
        except InvalidFrontmatter:
            typed, valid = {}, False
        written, day = _plain(typed), self._date_of(path)
        kind = self._kind(path, source, body, written, day)
        masked = parse.prose(body)
        headings = parse.headings(body, masked)[:MAX_HEADINGS]
        first = headings[0] if headings else None
        opens = first and first.level == 1 and not body[: first.start].strip()
        day = day or _date(written.get("date")) or _date(written.get("created")) or _date(path)
        dates = [_date(written.get(name)) for name in ("last_accessed", "updated", "modified")]
        was_sent, links = kind is NoteKind.ATTACHMENT, links_in(note, masked)
        found = Records(note, body, masked, was_sent=was_sent, is_dated=kind is NoteKind.DATED)
        tags, records = found.tags(typed), {"links": found.links(links)}
        # A template's values are samples, which would spoil every list and sum.
        if kind is not NoteKind.TEMPLATE:
            tasks = [] if was_sent else tasks_in(note, self._settings.tasks, path)
            records |= {"tags": tags, "properties": found.properties(typed)}
            records |= {"tasks": found.tasks(tasks, headings), "entries": found.entries(day)}
        return ParsedNote(
            kind,
            _fault(content, note, kind, valid),
            type=self._type(path, kind, written),
            title=" ".join(listed(written.get("title")))
            or (first.title if first and opens else ""),
            aliases=listed(written.get("aliases")) + listed(written.get("alias")),
            tags=[tag for tag, _ in tags],
            links=list(dict.fromkeys(link.target for link in links)),
            properties=written,
            day=day,
            used=max(filter(None, [day, *dates]), default=None),
            digest=digest_of(body),
            sections=_sections(kind, _summary(typed) if valid else source, body, headings),
            records=records,
        )

    def _date_of(self, path: str) -> date | None:
        """Return the day of a dated note: a daily note, or any other that is named as a day.

        We write entries only to daily notes. But `meetings/2027-01-02.md` is as much a record of
        its day, so search and upkeep treat all dated notes alike.
        """
        day = self._vault.day_of(path, self._settings)
        with suppress(ValueError):
            if named := re.search(r"(?:^|/)(?!000[01])(\d{4}-\d\d-\d\d)\.md$", path, re.I):
                return day or date.fromisoformat(named[1])
        return day

    def _type(self, path: str, kind: NoteKind, written: Mapping[str, str | list[str]]) -> str:
        """Return the note's type. A daily note is `daily`, as is a dated note with no type."""
        own = "".join(listed(written.get("type"))[:1])
        is_daily = kind is NoteKind.DATED and (not own or self._vault.day_of(path, self._settings))
        return DAILY if is_daily else own

    def _kind(
        self, path: str, source: str, body: str, written: Mapping[str, object], day: date | None
    ) -> NoteKind:
        if self._vault.is_attachment(path):
            return NoteKind.ATTACHMENT
        if self._settings.holds_templates(path) or (not written and _PLACEHOLDER.search(source)):
            return NoteKind.TEMPLATE
        if written.get("type") == "moc" and (
            MAP_MARK in written or "\n_Auto-generated by autograph." in body
        ):
            return NoteKind.MAP
        return NoteKind.DATED if day else NoteKind.NOTE


def digest_of(body: str) -> str:
    lines = "\n".join(filter(None, map(str.rstrip, body.splitlines())))
    return hashlib.sha256(lines.encode()).hexdigest()[:20]


def _plain(properties: Mapping[str, Any]) -> dict[str, str | list[str]]:
    """Return the properties as text or lists of text.

    Nested values are dropped, since YAML aliases can make them endless.
    """

    def text(value: object) -> str:
        return "" if isinstance(value, dict | list | None) else str(value).strip()[:2000]

    return {
        name: plain
        for name, value in properties.items()
        if (
            plain := [*filter(None, map(text, value[:500]))] if type(value) is list else text(value)
        )
    }


def _fault(content: bytes, note: str, kind: NoteKind, valid: bool) -> NoteFault | None:
    faults = {
        NoteFault.ENCODING: note.encode().replace(b"\r", b"\n") != content.replace(b"\r", b"\n"),
        NoteFault.HUGE: len(content) > MAX_TIDY_BYTES,
        NoteFault.TEMPLATE: kind is NoteKind.TEMPLATE,
        NoteFault.YAML: not valid,
        NoteFault.BOM: note.startswith("\ufeff"),
        NoteFault.CRLF: "\r\n" in note,
        NoteFault.CR: b"\r" in content,
    }
    return next((fault for fault, found in faults.items() if found), None)


def _date(value: object) -> date | None:
    match = _DATE.search(str(value))
    try:
        return date.fromisoformat(match[0]) if match and match[0] > "0002" else None
    except ValueError:
        return None


def _summary(properties: Mapping[str, Any]) -> str:
    """Join the properties into one line, the description first: `status: open · due: May`."""
    values = defaultdict(list)
    for name in sorted(properties, key=lambda name: name != "description"):
        for key, value in () if name in BOOKKEEPING else flattened(name, properties[name]):
            values[key].append(one_line(str(value)))
    line = JOINT.join(f"{key}: {', '.join(listed)}" for key, listed in values.items())
    return line[: obsidian_yaml.MAX_CHARS]


def _sections(
    kind: NoteKind, summary: str, body: str, headings: list[parse.Heading]
) -> list[Section]:
    """Split a note into the sections that are indexed.

    The first also holds the properties and stands for the note itself, so even an empty note has
    one.
    """
    if kind is NoteKind.MAP:
        added = _MAP_LINE.sub("", body).strip()
        return [Section("", piece) for piece in _PIECE.findall(added)] or NAME_ONLY
    entries = daily.entries(body)[:MAX_HEADINGS] if kind is NoteKind.DATED else []
    if entries:
        body = daily.blocks(body)[0]
    parts = list(_under_headings(body, [h for h in headings if h.start < len(body)]))
    if len(parts) > 1 and not parts[0].text and headings[0].level == 1:
        del parts[0]
    opening = f"{summary}\n{parts[0].text}".strip()
    parts[0] = Section(parts[0].heading, opening, has_properties=bool(summary.strip()))
    if entries and parts == NAME_ONLY:
        parts = []
    parts += [
        Section(f"{e.time} [{daily.label(e.kind, e.person)}]", e.text, is_outside(e))
        for e in entries
    ]
    return [
        Section(
            part.heading[:300],
            piece.strip(),
            part.outside or kind is NoteKind.ATTACHMENT,
            part.has_properties and not number,
        )
        for part in parts
        for number, piece in enumerate(_PIECE.findall(part.text) or [""])
    ]


def file_sections(pages: Iterable[Page]) -> list[Section]:
    """Split the words of a file that is not a note. They are all outside text."""
    return [
        Section(f"page {page.number}" if page.number else "", piece.strip(), outside=True)
        for page in pages
        for piece in _PIECE.findall(page.text.replace("\0", " ").strip())
    ]


def _under_headings(body: str, headings: list[parse.Heading]) -> Iterator[Section]:
    title, start = "", 0
    for heading in headings:
        yield Section(title, body[start : heading.start].strip())
        title, start = heading.title, heading.end
    yield Section(title, body[start:].strip())
