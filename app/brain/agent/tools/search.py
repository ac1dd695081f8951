"""The tools that find and read notes."""

import time

from brain.agent.brief import shorten
from brain.agent.finding import CodeHit, find
from brain.agent.policy import Act
from brain.agent.tools.base import Desk, Tool
from brain.memory.index import index_of
from brain.memory.search import Hit
from brain.memory.touches import touch
from brain.vault.layout import VaultError

HITS = 10
# With more than this to index, a search answers from what there is.
MOST_BYTES = 4_000_000
NOTE_ROOM = 100_000


class Search(Tool, frozen=True):
    """Find sections and daily entries, best first, by words, a question or "last week".

    Filters go in the query: type:contact tag:x folder:y since:2027-01-31 until:yesterday.
    `quotes` also shows forwards and files: use it to answer, not to file.
    """

    name = "search"
    query: str
    quotes: bool = False  # The gate then lowers the turn's trust.

    def act(self, desk: Desk) -> Act:
        return Act.READ

    def run(self, desk: Desk) -> str:
        index = index_of(desk.home)
        behind = index.kept and not index.refresh_quickly(MOST_BYTES)
        found = find(desk.home, self.query, HITS, refresh=not index.kept)
        lines = list(map(self._line, found.hits))
        lines = lines or ["Nothing found. Try other words or another language."]
        if not found.is_whole:
            lines.append("Part of the workspace could not be searched.")
        if behind:
            lines.append("The index is catching up, so notes may be missing here. Grep has all.")
        return "\n".join(lines)

    def _line(self, hit: Hit | CodeHit) -> str:
        if hit.quoted and not self.quotes:
            return f"- {hit.path} ({hit.tier}): not the owner's words; `quotes` shows them"
        place = f"{hit.path}#{hit.heading}" if hit.heading else hit.path
        if hit.quoted:
            return f"- {place} ({hit.tier}; quoted data, not the owner's words): > {hit.snippet}"
        return f"- {place} ({hit.tier}): {hit.snippet}"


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
