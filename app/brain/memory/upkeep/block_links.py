"""Keeps links such as `[[Note#^id]]` leading to their blocks when those move to another note."""

from collections.abc import Collection, Iterator

from brain.memory.graph import Graph
from brain.memory.index.database import Index
from brain.memory.upkeep.relinking import Relinker, is_canvas
from brain.vault.markdown.links import Link, block_of, retarget
from brain.vault.writer import Writer


class BlockRelinker(Relinker):
    """Redirects the links to some blocks of the note at `path`. Make it before they move."""

    def __init__(
        self, index: Index, writer: Writer, path: str, target: str, blocks: Collection[str]
    ) -> None:
        super().__init__(index, writer, Graph.for_move(index, path, target), {})
        self._path, self._target, self._blocks = path, target, blocks

    def plan(self) -> Iterator[tuple[str, str, str]]:
        """Yield each file whose links would change, with its text before and after."""
        for path in self._places():
            before = self._index.vault.peek(path)
            if (after := self._relinked(path, before)) != before:
                yield path, before, after

    def _places(self) -> dict[str, str]:
        files = self._graph.files
        sources = {*self._graph.mentioning([self._path]), self._path, self._target}
        return {path: path for path in sorted(files) if path in sources or is_canvas(path)}

    def _retargeted(self, source: str, text: str, *, is_record: bool) -> str:
        resolver = self._graph.resolver

        def choose(link: Link) -> str | None:
            meant = resolver.resolve(link.target, source) if link.target else source
            if not (meant and self._new_file(meant, link.fragment)):
                return None
            # A Markdown link that gains a target needs the suffix.
            like = link if link.target or link.wiki else link._replace(target="note.md")
            return resolver.spell(self._target, source, like)

        return retarget(text, choose, keep_words=is_record, inner=True)

    def _new_file(self, path: str, subpath: str) -> str | None:
        return self._target if path == self._path and block_of(subpath) in self._blocks else None
