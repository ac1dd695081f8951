"""Writes the maps of content: one generated list of notes for each top folder.

Only a vault that has the folder gets them. A map carries a checksum of its text. Once anybody else
changes it, it is theirs.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from sqlite3 import Row

from brain.locales import Translator
from brain.memory.graph import Graph
from brain.memory.index.columns import NoteKind
from brain.memory.index.database import Index
from brain.memory.index.parse import MAP_MARK, digest_of
from brain.memory.upkeep.note_names import is_linkable
from brain.text import escaped
from brain.vault.layout import MAPS
from brain.vault.markdown import frontmatter
from brain.vault.markdown.links import without_links
from brain.vault.names import fold, name_of, numbered, safe_name

MIN_NOTES, NOTES_PER_PAGE, DESCRIPTION_MAX_CHARS = 2, 1000, 160
_CHECKSUM = re.compile(rf"^{MAP_MARK}: .*$", re.MULTILINE)
_LINK = re.compile(r"^- (\[\[[^\]\n]*\]\]|\[[^\]\n]*\]\(\S*\))", re.MULTILINE)


def with_checksum(note: str) -> str:
    # Obsidian rewrites the links when a note is renamed, and that is no edit of the owner's.
    checksum = digest_of(_LINK.sub("-", _CHECKSUM.sub("", note, count=1)))
    return _CHECKSUM.sub(f"{MAP_MARK}: brain-{checksum}", note, count=1)


def is_ours(note: str) -> bool:
    return bool(_CHECKSUM.search(frontmatter.split(note)[0])) and with_checksum(note) == note


def is_renewal(before: str, after: str) -> bool:
    """Return whether a change to a map only generated it again, or mended its links."""
    is_relinked = without_links(before) == without_links(after)
    return is_relinked or _CHECKSUM.findall(before) != _CHECKSUM.findall(after)


def changes(index: Index, i18n: Translator, graph: Graph) -> dict[str, str | None]:
    """Return the new text of each map that is missing or out of date, or None to remove it."""
    if not (index.vault.root / index.vault.find(MAPS)).is_dir():
        return {}
    maps = (path for path, file in graph.files.items() if file["kind"] == NoteKind.MAP)
    placed = (path for path in maps if fold(path).startswith(fold(f"{MAPS}/{MAPS}-")))
    ours = {fold(p): (p, text) for p in placed if is_ours(text := index.vault.peek(p))}
    taken = {fold(path) for path in graph.files} - ours.keys()
    wanted: dict[str, str | None] = {}
    for title, notes in _pages(graph):
        names = (numbered(f"{MAPS}/{safe_name(f'{MAPS}-{title}.md')}", n) for n in count(1))
        path = next(name for name in names if fold(name) not in taken)
        taken.add(fold(path))
        path, old = ours.pop(fold(path), (path, None))
        if (text := _text(index, i18n, path, title, notes)) != old:
            wanted[path] = text
    wanted |= {path: None for path, _ in ours.values()}
    is_excluded = index.vault.settings.is_excluded
    return {path: text for path, text in wanted.items() if not is_excluded(path)}


def _pages(graph: Graph) -> Iterator[tuple[str, Sequence[Row]]]:
    folders = defaultdict(list)
    for path, note in graph.included_notes.items():
        top, inside, _ = path.partition("/")
        if inside and fold(top) != fold(MAPS) and is_linkable(path):
            folders[top].append(note)
    for top, notes in folders.items():
        notes.sort(key=lambda note: (_group(note), fold(name_of(note["path"])), note["path"]))
        for start in range(0, len(notes) if len(notes) >= MIN_NOTES else 0, NOTES_PER_PAGE):
            yield (
                f"{top} {start // NOTES_PER_PAGE + 1}" if start else top,
                notes[start : start + NOTES_PER_PAGE],
            )


def _group(note: Row) -> str:
    return " / ".join(note["path"].split("/")[1:-1])


def _text(index: Index, i18n: Translator, path: str, title: str, notes: Sequence[Row]) -> str:
    notice = i18n.gettext("This list keeps itself up to date, until you edit it.")
    lines = ["---", "type: moc", f"{MAP_MARK}: ", "---", f"# {title}", "", f"*{notice}*"]
    for group, members in groupby(notes, _group):
        lines += ["", f"## {group}"] if group else [""]
        for note in members:
            link = f"- {index.vault.link(note['path'], path, name_of(note['path']))}"
            # As text only: no link, tag, comment or markup of a description acts in the map.
            about = escaped(note["description"][:DESCRIPTION_MAX_CHARS])
            lines.append(f"{link}: {about}" if about else link)
    return with_checksum("\n".join(lines) + "\n")
