"""Keeps links leading where they did when notes move or merge."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from brain.memory import usage
from brain.memory.graph import Graph
from brain.memory.index.columns import NoteFault, NoteKind
from brain.memory.index.database import Index
from brain.memory.upkeep import maps
from brain.vault.errors import VaultError
from brain.vault.markdown.links import Link, retarget
from brain.vault.resolver import Resolver
from brain.vault.writer import Writer

# Even a move that the owner asked for cannot safely change these.
UNWRITABLE = (NoteFault.CONFLICT, NoteFault.ENCODING, NoteFault.HUGE)
_CARD = re.compile(r'"(?P<key>file|text)"\s*:\s*(?P<value>"(?:[^"\\]++|\\.)*+")')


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
        changed, left = [], []
        # A new name can also capture the links to another note of that name.
        sources = self._graph.mentioning(
            [*self._new_paths, *map(self._new_paths.__getitem__, self._moved)]
        )
        sources += filter(_is_canvas, self._graph.files)
        for source in sorted({*sources, *(self._moved & self._graph.files.keys())}):
            file, path = self._graph.files[source], self._new_paths.get(source, source)
            merged = source != path and source not in self._moved
            if merged or not (file["links"] or _is_canvas(source)):
                continue
            note = self._index.vault.peek(path)
            if self._relinked(source, note) == note:
                continue
            try:
                if file["fault"] in UNWRITABLE:
                    raise VaultError
                usage.keep_last_use(self._index.store, file)
                usage.copy_usage(self._index.store, source, path)
                if self._writer.rewrite(path, partial(self._relinked, source)):
                    changed.append(path)
            except VaultError:
                left.append(path)
        return changed, left

    def _relinked(self, source: str, note: str) -> str:
        """Return the text of the note at `source`, as it should be at its place now."""
        kind = self._graph.files[source]["kind"]
        # A daily entry is a record, and a merged note's name is still the right word for it.
        keep_words = kind == NoteKind.DATED or not self._moved
        place = self._new_paths.get(source, source)
        choose = _chooser(self._graph, self._after, self._new_paths, source, place)
        if _is_canvas(source):
            return _CARD.sub(partial(self._relinked_card, choose), note)
        changed = retarget(note, choose, keep_words=keep_words)
        return (
            maps.with_checksum(changed) if kind == NoteKind.MAP and maps.is_ours(note) else changed
        )

    def _relinked_card(self, choose: Callable[[Link], str | None], card: re.Match[str]) -> str:
        """Redirect a card on a canvas, which holds a file's whole path or Markdown of its own."""
        with suppress(ValueError):
            old = json.loads(card["value"])
            if card["key"] == "file":
                found = self._graph.resolver.resolve(f"/{old}", "")
                new = self._new_paths.get(found or old, old)
            else:
                new = retarget(old, choose, keep_words=not self._moved)
            if new != old:
                return card[0].removesuffix(card["value"]) + json.dumps(new, ensure_ascii=False)
        return card[0]


def _is_canvas(path: str) -> bool:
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
