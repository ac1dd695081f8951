"""Finds pairs of notes that may be one thing, and marks those that cannot be two."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from sqlite3 import Row

from brain.memory.graph import Graph, lines, properties_of
from brain.memory.index.columns import NoteKind, listed
from brain.memory.index.database import Index
from brain.memory.upkeep.merging import IDENTIFIERS, disputed, identifier
from brain.memory.upkeep.note_names import is_linkable, loose_key, original_name
from brain.vault import disk
from brain.vault.authorship import lines_by
from brain.vault.instructions import is_instructions
from brain.vault.journal import Action, Journal, Role
from brain.vault.layout import is_standing
from brain.vault.markdown import frontmatter, parse
from brain.vault.names import name_of
from brain.vault.schema import Schema

# With fewer words of prose than this, equal text means nothing.
MIN_WORDS = 5
# In a larger group, each note is paired only with the one to keep.
MAX_FULLY_PAIRED = 5
_FOLDER_NOTE = re.compile(r"(.*/)?(readme|_?index)\.md", re.I)
_BACKUP_FOLDER = re.compile(
    r"\b(backups?|bak|archived?|old|copy|архив|бэкап|копия|yedek|arşiv|arxiv)(?![^\W\d_]).*/", re.I
)
# What a template gives every note: headings, open tasks, labels and comments.
_BOILERPLATE = re.compile(r"^[ \t]*(#+ .*|[-*] \[ \].*|\S.*:[ \t]*)$|(?s:%%.*?(%%|\Z))", re.M)


class Reason(StrEnum):
    TEXT = "the same text"
    IDENTITY = "the same email, phone or Telegram name"
    NAME = "the same name or alias"
    SIMILAR = "nearly the same text"


@dataclass(frozen=True)
class Duplicates:
    paths: tuple[str, str]  # The one to keep comes first.
    reason: Reason
    shared: str = ""  # What they have in common: the text's digest, an identifier or a name.
    certain: bool = False


class DuplicateFinder:
    def __init__(self, index: Index, graph: Graph) -> None:
        self._vault, self._graph, self._schema = index.vault, graph, Schema.readable(index.vault)
        self._journal = Journal(index.store)
        self._notes = [note for note in graph.included_notes.values() if not note["fault"]]
        templates = (file for file in graph.files.values() if file["kind"] == NoteKind.TEMPLATE)
        self._templates = {file["digest"] for file in templates}

    def exact(self) -> list[Duplicates]:
        """Return the pairs that share their text, an identifier or a name."""
        found: dict[frozenset[str], Duplicates] = {}
        for pair in (*self._by_text(), *self._by_identity(), *self._by_name()):
            if pair.certain or frozenset(pair.paths) not in found:
                found[frozenset(pair.paths)] = pair
        return list(found.values())

    def similar(self, known: Iterable[Duplicates]) -> list[Duplicates]:
        """Return the other pairs whose texts are nearly the same."""
        from brain.memory.upkeep.similarity import alike_pairs

        notes, told = self._graph.notes, {frozenset(pair.paths) for pair in known}
        # One note stands for all that have its text.
        ranked = sorted(self._notes, key=self._rank, reverse=True)
        paths = sorted({note["digest"]: note["path"] for note in ranked}.values())
        return [
            pair
            for alike in alike_pairs(paths, self._body)
            if frozenset(alike) not in told and self._has_prose(notes[alike[0]])
            for pair in self._pairs([notes[path] for path in alike], Reason.SIMILAR)
        ]

    def _by_text(self) -> Iterator[Duplicates]:
        for digest, notes in _groups(self._notes, lambda note: [note["digest"]]).items():
            if self._has_prose(notes[0]):
                yield from self._pairs(notes, Reason.TEXT, digest)
                for namesakes in _groups(notes, _original_path).values():
                    yield from self._pairs(namesakes, Reason.TEXT, digest, self._is_copy)

    def _by_identity(self) -> Iterator[Duplicates]:
        def keys(note: Row) -> list[str]:
            kind = "contact" if self._type(note) == "person" else self._type(note)
            return [f"{kind} {key}" for key in _identifiers(note)]

        cards = [note for note in self._notes if self._type(note) in ("contact", "person", "crm")]
        for key, notes in _groups(cards, keys).items():
            yield from self._pairs(notes, Reason.IDENTITY, key)
            # A family shares a phone, and one client has many deals.
            if key.startswith("contact email "):
                for namesakes in _groups(notes, lambda note: [_name(note)]).values():
                    yield from self._pairs(namesakes, Reason.IDENTITY, key, self._are_the_agents)

    def _by_name(self) -> Iterator[Duplicates]:
        def keys(note: Row) -> list[str]:
            names = [_name(note), *map(loose_key, lines(note["aliases"]))]
            return [f"{self._type(note)} {name}" for name in names]

        cards = [note for note in self._notes if self._type(note) in self._schema.types]
        for key, notes in _groups(cards, keys).items():
            yield from self._pairs(notes, Reason.NAME, key)

    def _pairs(
        self,
        notes: Sequence[Row],
        reason: Reason,
        shared: str = "",
        are_one: Callable[[str, str], bool] | None = None,
    ) -> Iterator[Duplicates]:
        """Pair up a group. A pair with the note to keep is certain if `are_one` says so."""
        best, *others = (note["path"] for note in sorted(notes, key=self._rank))
        for other in others:
            certain = bool(are_one and are_one(best, other) and self._is_safe(best, other))
            yield Duplicates((best, other), reason, shared, certain)
        if len(notes) <= MAX_FULLY_PAIRED:
            yield from (Duplicates(pair, reason, shared) for pair in combinations(others, 2))

    def _is_copy(self, original: str, copy: str) -> bool:
        """Return whether one file is the other, byte for byte, under a copy's name."""
        # Obsidian calls a copy `Week 1`, but beside a `Week 2` that is one of a series.
        is_series = copy.endswith(" 1.md") and f"{copy[:-4]}2.md" in self._graph.files
        return (
            original_name(name_of(copy)) == name_of(original) != name_of(copy)
            and not is_series
            and self._vault.read_bytes(original) == self._vault.read_bytes(copy)
        )

    def _are_the_agents(self, *paths: str) -> bool:
        """Return whether the agent made these cards and wrote their every line, and they agree."""
        texts = {path: self._vault.peek(path) for path in paths}
        for path, text in texts.items():
            history = self._journal.history(path)
            made = [author.role for author, change in history if change.action is Action.CREATE]
            written = set(map(str.strip, text.splitlines())) - {""}
            if made[-1:] != [Role.AGENT] or written - lines_by(self._journal, path, [Role.AGENT]):
                return False
        return not disputed([frontmatter.readable_properties(text) for text in texts.values()])

    def _is_safe(self, *paths: str) -> bool:
        """Return whether neither note is special, and upkeep may change every link to them."""
        graph = self._graph
        return not (
            any(graph.notes[path]["core"] or is_standing(path) for path in paths)
            or any(_FOLDER_NOTE.fullmatch(path) or is_instructions(path) for path in paths)
            or not all(map(is_linkable, paths))
            or not all(map(graph.may_tidy, graph.mentioning(paths)))
        )

    def _has_prose(self, note: Row) -> bool:
        """Return whether a note says something of its own, beyond a template or a query."""
        if note["digest"] in self._templates:
            return False
        prose = _BOILERPLATE.sub("", parse.prose(self._body(note["path"])))
        # Chinese and Japanese put no spaces between words.
        return len(re.findall(r"[\u3040-\u9fff]{1,2}|\w+", prose)) >= MIN_WORDS

    def _rank(self, note: Row) -> tuple[object, ...]:
        """Sort first the note to keep: a live original in its proper folder, well linked."""
        path, card = note["path"], self._schema.types.get(self._type(note))
        return (
            is_backup(path),
            original_name(name_of(path)) != name_of(path),
            not (card and path.startswith(f"{card.folder}/")),
            -len(self._graph.backlinks.get(path, ())),
            -len(note["properties"]),
            path.count("/"),
            path,
        )

    def _type(self, note: Row) -> str:
        return self._schema.type_of(note["type"])

    def _body(self, path: str) -> str:
        # The path is the index's, and every note is read, so it is not located again.
        content = disk.read(f"{self._vault.root}/{path}") or b""
        return frontmatter.split(content.decode(errors="replace"))[1]


def is_backup(path: str) -> bool:
    """Return whether a file is in a folder that is named as a backup or an archive."""
    return bool(_BACKUP_FOLDER.search(path))


def _groups(notes: Iterable[Row], keys: Callable[[Row], Iterable[str]]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for note in notes:
        for key in dict.fromkeys(keys(note)):
            grouped[key].append(note)
    return {key: group for key, group in grouped.items() if len(group) > 1}


def _name(note: Row) -> str:
    return loose_key(original_name(name_of(note["path"])))


def _original_path(note: Row) -> list[str]:
    return [f"{posixpath.dirname(note['path'])}/{original_name(name_of(note['path']))}"]


def _identifiers(note: Row) -> Iterator[str]:
    properties = properties_of(note)
    for name in IDENTIFIERS:
        for value in listed(properties.get(name)):
            if key := identifier(name, value):
                yield f"{name} {key}"
