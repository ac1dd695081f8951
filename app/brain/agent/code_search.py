"""The workspace's part of a search: the lines that hold most of the query's words."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from brain.agent.workspace import Workspace, read_text_in
from brain.memory.query import keywords
from brain.settings import Settings

SECONDS, FILE_BYTES, LINE_ROOM = 2, 2**20, 200
NOT_SOURCE = {"node_modules", "__pycache__", "venv", "target", "dist", "build", "vendor"}


class Line(NamedTuple):
    score: int
    place: str  # path:number
    text: str


def search_code(settings: Settings, query: str, limit: int = 5) -> list[Line]:
    """A file must hold every word. Nothing is indexed, so a huge folder is searched in part."""
    folders = Workspace(settings).folders
    # A filter, such as tag:x, asks for notes.
    if not folders or re.search(r"\b(type|tag|folder|since|until):", query):
        return []
    words = [word.lower() for word in keywords(query)]
    lines = (
        _best_line(path, text, words)
        for path, text in _texts(folders, settings.vault_path)
        if words and _holds(f"{path.rpartition('/')[2]} {text}".lower(), words)
    )
    return nlargest(limit, lines)


def _holds(text: str, words: list[str]) -> bool:
    return all(word in text for word in words)


def _best_line(path: str, text: str, words: list[str]) -> Line:
    lines = text.split("\n")
    scores = [sum(word in line for word in words) for line in map(str.lower, lines)]
    at = scores.index(max(scores))
    return Line(scores[at], f"{path}:{at + 1}", lines[at].strip()[:LINE_ROOM])


def _texts(folders: list[Path], vault: Path) -> Iterator[tuple[str, str]]:
    deadline = time.monotonic() + SECONDS
    for top in folders:
        with suppress(OSError):
            for folder, inner, names, descriptor in os.fwalk(top):
                inner[:] = [
                    name
                    for name in inner
                    if name[0] != "." and name not in NOT_SOURCE and Path(folder, name) != vault
                ]
                for name in names:
                    if time.monotonic() > deadline:
                        return
                    if name[0] != "." and (text := read_text_in(descriptor, name, FILE_BYTES)):
                        yield f"{folder}/{name}", text
