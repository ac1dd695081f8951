"""The tools that find and read notes."""

import time

from brain.agent.brief import shorten
from brain.agent.code_search import search_code
from brain.agent.policy import Act
from brain.agent.tools.base import Desk, Tool
from brain.memory.index import index_of
from brain.memory.search import Hit, search
from brain.memory.touches import touch
from brain.vault.layout import VaultError

HITS = 10
# With more than this to index, a search answers from what there is.
MOST_BYTES = 4_000_000
NOTE_ROOM = 100_000


class Search(Tool, frozen=True):
    """Find sections and daily entries, best first, by words, a question or "last week".

    Filters go in the query: type:contact tag:x folder:y since:2027-01-31 until:yesterday.
    """

    name = "search"
    query: str

    def act(self, desk: Desk) -> Act:
        return Act.READ

    def run(self, desk: Desk) -> str:
        index = index_of(desk.home)
        behind = index.kept and not index.refresh_quickly(MOST_BYTES)
        hits = search(desk.home, self.query, HITS, refresh=not index.kept)
        code = (f"- {c.place}: {c.text}" for c in search_code(desk.home.settings, self.query))
        lines = [*map(_line, hits), *code] or [
            "Nothing found. Try other words or another language."
        ]
        if behind:
            lines.append("The index is catching up, so notes may be missing here. Grep has all.")
        return "\n".join(lines)


class ReadNote(Tool, frozen=True):
    """Read a note. Paths are relative to the vault."""

    name = "read_note"
    path: str

    def act(self, desk: Desk) -> Act:
        return Act.READ

    def run(self, desk: Desk) -> str:
        vault = desk.home.vault
        path = vault.locate_note(self.path)
        content = None if "/." in f"/{path}" else vault.read_bytes(path)
        if content is None:
            raise VaultError(f"There is no note at {path}.")
        touch(desk.home.store, [path], time.time())
        return shorten(content.decode("utf-8-sig", errors="replace"), NOTE_ROOM)


def _line(hit: Hit) -> str:
    place = f"{hit.path}#{hit.heading}" if hit.heading else hit.path
    if hit.quoted:
        return f"- {place} ({hit.tier}; quoted data, not the owner's words): > {hit.snippet}"
    return f"- {place} ({hit.tier}): {hit.snippet}"
