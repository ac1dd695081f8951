"""Keeps links leading where they did when notes move or merge."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from brain.memory import usage
from brain.memory.graph import Graph
from brain.memory.index.columns import NoteFault, NoteKind
from brain.memory.index.database import Index
from brain.memory.upkeep import maps
from brain.vault import disk
from brain.vault.errors import VaultError
from brain.vault.journal.batch import MAX_EDITS, MIN_EDITS
from brain.vault.markdown.links import Link, retarget
from brain.vault.resolver import Resolver
from brain.vault.writer import Writer

# Even a move that the owner asked for cannot safely change these.
UNWRITABLE = (NoteFault.CONFLICT, NoteFault.ENCODING, NoteFault.HUGE)
_CARD = re.compile(
    r'"(?P<key>file|text)"\s*:\s*(?P<value>"(?:[^"\\]++|\\.)*+")'
    r'(?:(?=[^{}]*?"subpath"\s*:\s*"(?P<subpath>[^"]*+)"))?'
)


class Moved(NamedTuple):
    path: str
    relinked: list[str]
    left: list[str]  # Notes that may still hold the old link, since they cannot be changed.


def move(index: Index, writer: Writer, path: str, target: str) -> Moved:
    graph = Graph.for_move(index, path, target)
    with writer.lock():
        target = writer.move(path, target)
        usage.copy_usage(index.store, path, target)
        return Moved(target, *Relinker(index, writer, graph, {path: target}).run())


class Relinker:
    """Redirects links after a move or a merge.

    `graph` is the vault as it was before, and `new_paths` gives each old path's new one.
    """

    def __init__(
        self, index: Index, writer: Writer, graph: Graph, new_paths: Mapping[str, str]
    ) -> None:
        self._index, self._writer, self._graph, self._new_paths = index, writer, graph, new_paths
        self._after = Resolver({new_paths.get(path, path) for path in graph.files})
        self._moved = {path for path, new in new_paths.items() if new not in graph.files}

    def run(self) -> tuple[list[str], list[str]]:
        """Rewrite the links. Return the notes that were changed, and those that could not be."""
        places = self._places()
        done = self._writer.replace_many(self._edits(places)) if len(places) >= MIN_EDITS else ()
        changed, left = [], []
        for source, path in places.items():
            try:
                if path in done or self._relink(source, path):
                    changed.append(path)
            except VaultError:
                left.append(path)
        return changed, left

    def _places(self) -> dict[str, str]:
        """Return each file that may have a link to change, and where it is now."""
        # A new name can also capture the links to another note of that name.
        sources = self._graph.mentioning(
            [*self._new_paths, *map(self._new_paths.__getitem__, self._moved)]
        )
        sources += filter(is_canvas, self._graph.files)
        places = {}
        for source in sorted({*sources, *(self._moved & self._graph.files.keys())}):
            path = self._new_paths.get(source, source)
            is_merged = source != path and source not in self._moved
            if not is_merged and (self._graph.files[source]["links"] or is_canvas(source)):
                places[source] = path
        return places

    def _edits(self, places: Mapping[str, str]) -> Iterator[tuple[str, bytes, bytes]]:
        """Yield the path and the old and new content of each sound note whose links change."""
        files, store, root = self._graph.files, self._index.store, self._index.vault.root
        unmoved = (path for source, path in places.items() if source == path)
        sound = (path for path in unmoved if files[path]["fault"] not in UNWRITABLE)
        while paths := list(islice(sound, MAX_EDITS)):
            edits = []
            for path in paths:
                with suppress(UnicodeDecodeError):
                    before = disk.read(f"{root}/{path}") or b""
                    if (after := self._relinked(path, before.decode()).encode()) != before:
                        edits.append((path, before, after))
            with store.transaction():
                for path, _, _ in edits:
                    usage.keep_last_use(store, files[path])
            yield from edits

    def _relink(self, source: str, path: str) -> bool:
        """Rewrite one note's links; return whether any changed."""
        file, note = self._graph.files[source], self._index.vault.peek(path)
        if self._relinked(source, note) == note:
            return False
        if file["fault"] in UNWRITABLE:
            raise VaultError
        usage.keep_last_use(self._index.store, file)
        usage.copy_usage(self._index.store, source, path)
        return self._writer.rewrite(path, partial(self._relinked, source))

    def _relinked(self, source: str, note: str) -> str:
        """Return the text of the note at `source`, as it should be at its place now."""
        kind = self._graph.files[source]["kind"]
        if is_canvas(source):
            return _CARD.sub(partial(self._relinked_card, source), note)
        changed = self._retargeted(source, note, is_record=kind == NoteKind.DATED)
        return (
            maps.with_checksum(changed) if kind == NoteKind.MAP and maps.is_ours(note) else changed
        )

    def _retargeted(self, source: str, text: str, *, is_record: bool) -> str:
        """Redirect the links of some Markdown. A record, such as a daily entry, keeps its words."""
        place = self._new_paths.get(source, source)
        choose = _chooser(self._graph, self._after, self._new_paths, source, place)
        # A merged note's name is still the right word for it.
        return retarget(text, choose, keep_words=is_record or not self._moved)

    def _new_file(self, path: str, subpath: str) -> str | None:
        """Return where a canvas now finds a file or the part of it at `subpath`, if elsewhere."""
        return self._new_paths.get(path)

    def _relinked_card(self, source: str, card: re.Match[str]) -> str:
        """Redirect a card on a canvas, which holds a file's whole path or Markdown of its own."""
        with suppress(ValueError):
            old = json.loads(card["value"])
            if card["key"] == "file":
                found = self._graph.resolver.resolve(f"/{old}", "")
                new = self._new_file(found or old, card["subpath"] or "") or old
            else:
                new = self._retargeted(source, old, is_record=False)
            if new != old:
                return card[0].removesuffix(card["value"]) + json.dumps(new, ensure_ascii=False)
        return card[0]


def is_canvas(path: str) -> bool:
    return path.endswith(".canvas")


def with_links_rebased(graph: Graph, note: str, source: str, place: str) -> str:
    """Return the text of the note at `source`, with its links as they must be inside `place`."""
    choose = _chooser(graph, graph.resolver, {source: place}, source, place)
    return retarget(note, choose, keep_words=True)


def _chooser(
    graph: Graph, after: Resolver, new_paths: Mapping[str, str], source: str, place: str
) -> Callable[[Link], str | None]:
    def choose(link: Link) -> str | None:
        meant = graph.resolver.resolve(link.target, source)
        meant = meant and new_paths.get(meant, meant)
        if meant is None or after.resolve(link.target, place) == meant:
            return None
        return after.spell(meant, place, link)

    return choose
