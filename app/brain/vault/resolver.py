"""Finds the file that a link leads to, by Obsidian's rules."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from brain.vault.names import fold, is_note, name_of

if TYPE_CHECKING:
    from brain.vault.markdown.links import Link


class Resolver:
    def __init__(self, paths: Iterable[str]) -> None:
        self._named: dict[str, list[str]] = defaultdict(list)
        # Names that mean the same file wherever they are written.
        self._unambiguous: dict[str, str] = {}
        for path in paths:
            self._named[fold(path.rpartition("/")[2])].append(path)

    def resolve(self, target: str, source: str) -> str | None:
        """Return the path that `target` means in the note at `source`. An alias is no name."""
        if known := self._unambiguous.get(target):
            return known
        wanted = fold(target)
        name = wanted.rpartition("/")[2]
        candidates = self._named.get(name)
        if not candidates:
            wanted += ".md"
            candidates = self._named.get(f"{name}.md")
        if not candidates:
            return None
        if len(candidates) == 1 and "/" not in wanted:
            return self._unambiguous.setdefault(target, candidates[0])
        folder = fold(source[: source.rfind("/") + 1])
        rooted = wanted.startswith(("/", "./", "../"))
        if rooted:
            wanted = posixpath.normpath(posixpath.join(folder, wanted)).lstrip("/")
        fits = [
            (folded != wanted, not folded.startswith(folder), len(path), path)
            for path in candidates
            if (folded := fold(path)) == wanted or (not rooted and folded.endswith(f"/{wanted}"))
        ]
        return min(fits)[-1] if fits else None

    def shortest(self, path: str) -> str:
        """Return a target that leads to `path` from anywhere."""
        name = name_of(path)
        alone = self._named.get(fold(path.rpartition("/")[2])) == [path]
        if alone and self.resolve(name, "") == path:
            return name
        return path[: path.rfind("/") + 1] + name

    def spell(self, path: str, source: str, like: "Link") -> str:
        """Return a target that leads from `source` to `path`, in the style of an existing link."""
        if like.target.startswith(("./", "../")) or not (like.wiki or "/" in like.target):
            target = posixpath.relpath(path, posixpath.dirname(source) or ".")
            if not target.startswith("../") and like.target.startswith("."):
                target = f"./{target}"
        elif "/" in like.target:
            target = f"/{path}" if like.target.startswith("/") else path
        else:
            target = self.shortest(path) + (path[-3:] if is_note(path) else "")
        if is_note(path) and not is_note(like.target):
            target = target[:-3]
        return target if self.resolve(target, source) == path else path
