"""Which notes are one thing twice. What is certain may be merged; the rest is only proposed."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from sqlite3 import Row

from brain.memory.graph import Graph, lines, names_of, properties_of
from brain.memory.index.database import Index
from brain.memory.index.parse import NoteKind, listed
from brain.memory.upkeep.merging import IDENTIFIERS, disputed, identifier
from brain.memory.upkeep.repair import is_linkable, loosely
from brain.vault.instructions import is_instructions
from brain.vault.layout import is_standing
from brain.vault.markdown import frontmatter
from brain.vault.resolver import name_of
from brain.vault.schema import Schema

# Words of prose before equal text means anything: with names that agree, and with any names.
SOME_WORDS, MANY_WORDS = 5, 20
# More equal notes than this come from a template.
MAX_COPIES = 5
_COPY = re.compile(
    r"(?:[ _-]+\(?(?:copy|duplicate|old|new|копия|kopya|nusxa)\)?)?(?: \(?\d\)?)?$", re.I
)
_FOLDER_NOTE = re.compile(r"(.*/)?(readme|_?index)\.md", re.I)
_SCAFFOLD = re.compile(r"^[ \t]*(#+ .*|[-*] \[ \].*|\S.*:[ \t]*)$|%%.*?%%|```.*?```", re.M)


class Reason(StrEnum):
    TEXT = "the same text"
    IDENTITY = "the same email, phone or Telegram name"
    NAME = "the same name or alias"
    SIMILAR = "nearly the same text"


@dataclass(frozen=True)
class Duplicates:
    paths: tuple[str, ...]  # The one to keep comes first.
    reason: Reason
    certain: bool


class Finder:
    def __init__(self, index: Index, graph: Graph) -> None:
        self._vault, self._graph, self._schema = index.vault, graph, Schema.readable(index.vault)
        self._notes = [note for note in graph.notes.values() if not note["fault"]]
        templates = (file for file in graph.files.values() if file["kind"] == NoteKind.TEMPLATE)
        self._templates = {file["digest"] for file in templates}

    def exact(self) -> list[Duplicates]:
        """By text, identity and name. No note is in two certain groups."""
        found: dict[frozenset[str], Duplicates] = {}
        claimed: set[str] = set()
        for reason, notes, certain in (*self._by_text(), *self._by_identity(), *self._by_name()):
            paths = tuple(note["path"] for note in sorted(notes, key=self._worth))
            certain = certain and claimed.isdisjoint(paths) and self._is_safe(notes)
            claimed.update(paths if certain else ())
            if certain or frozenset(paths) not in found:
                found[frozenset(paths)] = Duplicates(paths, reason, certain)
        return list(found.values())

    def similar(self, known: Iterable[Duplicates]) -> list[Duplicates]:
        from brain.memory.upkeep.similarity import alike_pairs

        told = {(one, other) for group in known for one in group.paths for other in group.paths}
        paths = list({note["digest"]: note["path"] for note in self._notes}.values())
        pairs = (pair for pair in alike_pairs(paths, self._body) if pair not in told)
        return [
            Duplicates(
                tuple(sorted(pair, key=lambda p: self._worth(self._graph.notes[p]))),
                Reason.SIMILAR,
                False,
            )
            for pair in pairs
        ]

    def _by_text(self) -> Iterator[tuple[Reason, list[Row], bool]]:
        for notes in _groups(self._notes, lambda note: [note["digest"]]):
            if notes[0]["digest"] in self._templates:
                continue
            words = len(re.findall(r"\w+", _SCAFFOLD.sub("", self._body(notes[0]["path"]))))
            if words < SOME_WORDS:
                continue
            named = _share(notes, lambda n: [_plain_name(n), *map(loosely, names_of(n))])
            ample = words >= MANY_WORDS and len(notes) <= MAX_COPIES
            # Under unlike names, equal text can be two people or projects begun from one form.
            descriptions = {note["description"] for note in notes}
            things = any(self._type(note) not in ("", "note") for note in notes)
            agreed = len(descriptions - {""}) < 2 and not (things and "" in descriptions)
            yield Reason.TEXT, notes, (named or (ample and agreed)) and not _is_series(notes)

    def _by_identity(self) -> Iterator[tuple[Reason, list[Row], bool]]:
        cards = [note for note in self._notes if self._type(note) in ("contact", "crm", "person")]
        for notes in _groups(cards, lambda n: [(self._type(n), key) for key in _identifiers(n)]):
            # A family shares a phone, and one client has many deals.
            people = self._type(notes[0]) != "crm"
            yield Reason.IDENTITY, notes, people and _names_agree(notes)

    def _by_name(self) -> Iterator[tuple[Reason, list[Row], bool]]:
        def keys(note: Row) -> list[Hashable]:
            names = [_plain_name(note), *map(loosely, lines(note["aliases"]))]
            return [(self._type(note), name) for name in names]

        cards = [note for note in self._notes if self._type(note) in self._schema.types]
        return ((Reason.NAME, n, False) for n in _groups(cards, keys) if not _is_series(n))

    def _is_safe(self, notes: Sequence[Row]) -> bool:
        """Nothing is in dispute, nothing is special, and every link to them can be changed."""
        paths = [note["path"] for note in notes]
        sources = (self._graph.files[path] for path in self._graph.mentioning(paths))
        return not (
            any(note["core"] for note in notes)
            or any(is_standing(path) or _FOLDER_NOTE.fullmatch(path) for path in paths)
            or not all(map(is_linkable, paths))
            or any(map(is_instructions, paths))
            or any(source["fault"] for source in sources)
            or disputed([properties_of(note) for note in notes])
        )

    def _worth(self, note: Row) -> tuple[object, ...]:
        """The lowest is kept: an original, in its proper folder, well linked and well filled."""
        path, card = note["path"], self._schema.types.get(self._type(note))
        return (
            loosely(name_of(path)) != _plain_name(note),
            not (card and path.startswith(f"{card.folder}/")),
            -len(self._graph.backlinks.get(path, ())),
            -len(note["properties"]),
            path.count("/"),
            path,
        )

    def _type(self, note: Row) -> str:
        return self._schema.type_of(note["type"])

    def _body(self, path: str) -> str:
        return frontmatter.split(self._vault.peek(path))[1]


def _groups(notes: Iterable[Row], keys: Callable[[Row], Iterable[Hashable]]) -> list[list[Row]]:
    grouped = defaultdict(list)
    for note in notes:
        for key in dict.fromkeys(keys(note)):
            grouped[key].append(note)
    return [group for group in grouped.values() if len(group) > 1]


def _share(notes: Sequence[Row], keys: Callable[[Row], Iterable[Hashable]]) -> bool:
    return any(len(group) == len(notes) for group in _groups(notes, keys))


def _plain_name(note: Row) -> str:
    """Its name, less the ending that a copy is given."""
    return loosely(_COPY.sub("", name_of(note["path"]), count=1))


def _is_series(notes: Sequence[Row]) -> bool:
    """`Week 1` and `Week 2` are meant to be two. `Plan` and `Plan 1` are not."""
    names = {loosely(name_of(note["path"])) for note in notes}
    stems = {re.sub(r"[\d\W]+", "", name) for name in names}
    originals = {plain for name in names if (plain := _COPY.sub("", name, count=1)) != name}
    return len(stems) == 1 < len(names) and names.isdisjoint(originals)


def _names_agree(notes: Sequence[Row]) -> bool:
    """`Dana`, `D. Reyes` and `Reyes, Dana` agree with `Dana Reyes`. `Mark Reyes` does not."""
    *others, fullest = sorted(
        (re.findall(r"\w+", _plain_name(note)) for note in notes), key=lambda n: len("".join(n))
    )
    known = {*fullest, *(word[0] for word in fullest)}
    return all(name and known.issuperset(name) for name in others) or _share(
        notes, lambda note: map(loosely, names_of(note))
    )


def _identifiers(note: Row) -> Iterator[str]:
    properties = properties_of(note)
    for name in IDENTIFIERS:
        for value in listed(properties.get(name)):
            if key := identifier(name, value):
                yield f"{name} {key}"
