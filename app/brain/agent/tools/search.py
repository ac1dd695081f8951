"""The tools that find and read notes."""

from brain.agent.tools.base import Tool, ToolContext
from brain.agent.tools.policy import Effect
from brain.memory.search.search import Hit
from brain.memory.usage import touch
from brain.text import shorten
from brain.vault.errors import VaultError
from brain.workspace.folders import Workspace
from brain.workspace.search import CodeHit, find

MAX_HITS = 10
# With more than this to index, a search answers from what there is.
MAX_BYTES = 4_000_000
NOTE_MAX_CHARS = 100_000


class Search(Tool, frozen=True):
    """Find sections and daily entries, best first, by words, a question or "last week".

    Filters go in the query: type:contact tag:x folder:y since:2027-01-31 until:yesterday.
    `quotes` also shows forwards and files: use it to answer, not to file.
    """

    name = "search"
    returns_outside_text = False
    query: str
    quotes: bool = False

    def effect(self, context: ToolContext) -> Effect:
        return Effect.READ

    def run(self, context: ToolContext) -> str:
        index, kept = context.index, context.is_index_kept
        behind = kept and not index.refresh_quickly(MAX_BYTES)
        found = find(index, Workspace(context.settings), self.query, MAX_HITS, refresh=not kept)
        lines = [self._line(context, hit) for hit in found.hits]
        lines = lines or ["Nothing found. Try other words or another language."]
        if not found.is_whole:
            lines.append("Part of the workspace could not be searched.")
        if behind:
            lines.append("The index is catching up, so notes may be missing here.")
        return "\n".join(lines)

    def _line(self, context: ToolContext, hit: Hit | CodeHit) -> str:
        shows_quotes = self.quotes or not context.caller or context.caller.may_see_quotes
        is_filed = isinstance(hit, Hit) and context.outside_text.is_in_passage(
            hit.path, hit.heading
        )
        if is_filed or (hit.quoted and shows_quotes):
            context.show_outside_text()
        if hit.quoted and not shows_quotes:
            return f"- {hit.path} ({hit.tier}): not the owner's words; `quotes` shows them"
        place = f"{hit.path}#{hit.heading}" if hit.heading else hit.path
        if hit.quoted:
            return f"- {place} ({hit.tier}; quoted data, not the owner's words): > {hit.snippet}"
        return f"- {place} ({hit.tier}): {hit.snippet}"


class ReadNote(Tool, frozen=True):
    """Read a note. Paths are relative to the vault."""

    name = "read_note"
    path: str

    def effect(self, context: ToolContext) -> Effect:
        return Effect.READ

    def run(self, context: ToolContext) -> str:
        vault = context.vault
        path = vault.locate_note(self.path)
        content = None if "/." in f"/{path}" else vault.read_bytes(path)
        if content is None:
            raise VaultError(f"There is no note at {path}.")
        touch(context.store, [path], context.store.clock.now())
        return shorten(content.decode("utf-8-sig", errors="replace"), NOTE_MAX_CHARS)
