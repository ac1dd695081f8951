"""The tools that find and read notes."""

from brain.agent.tools.base import Tool, ToolContext
from brain.agent.tools.current_entries import current_entries
from brain.agent.tools.policy import Effect
from brain.locales import Translator
from brain.memory.search.hits import Hit
from brain.memory.usage import touch
from brain.text import shorten
from brain.vault.errors import VaultError
from brain.vault.names import is_hidden, is_note
from brain.workspace import remarks
from brain.workspace.folders import Workspace
from brain.workspace.search import CodeHit, find

MAX_HITS = 50
NOTE_MAX_CHARS = 100_000


class Search(Tool, frozen=True):
    """Find sections, daily entries and files, best first, by words, a question or "last week".

    Filters go in the query: tag:x folder:y since:2027-01-31 until:yesterday linksto:"A note"
    sort:newest, or any property: status:paused amount:>9.
    `quotes` also shows forwards and files: use it to answer, not to file.
    """

    name = "search"
    returns_outside_text = False
    query: str
    quotes: bool = False
    offset: int = 0
    limit: int = 10

    def effect(self, context: ToolContext) -> Effect:
        return Effect.READ

    def run(self, context: ToolContext) -> str:
        index, behind = context.index, not context.refresh_index()
        found = find(
            index,
            Workspace(context.settings),
            self.query,
            min(max(self.limit, 1), MAX_HITS),
            offset=max(self.offset, 0),
            refresh=False,
            reads_files=not context.caller,  # A reply never waits for OCR.
            omit=current_entries(context),
        )
        english = Translator(context.store, "en")
        lines = [*remarks.caveats(english, found, "“{}”".format)]
        lines += (self._line(context, hit) for hit in found.hits)
        lines += remarks.counts(english, found)
        notes = found.notes
        if notes.next_offset is not None:
            lines.append(f"Next: offset={notes.next_offset}. To count or add up, use `query`.")
        elif notes.total and len(notes.hits) == notes.total:
            lines.append(f"{notes.total} of {notes.total} hits.")
        if not (found.hits or notes.total):
            lines.append("Nothing found. Try other words or another language.")
        if behind:
            lines.append("The index is catching up, so notes may be missing here.")
        return "\n".join(lines)

    def _line(self, context: ToolContext, hit: Hit | CodeHit) -> str:
        shows_quotes = self.quotes or not context.caller or context.caller.may_see_quotes
        is_filed = isinstance(hit, Hit) and context.outside_text.is_in_shown(
            hit.path, hit.heading, hit.snippet
        )
        if is_filed or (hit.quoted and shows_quotes):
            context.show_outside_text()
        place = f"{hit.path}#{hit.heading}" if hit.heading else hit.path
        if hit.quoted and not shows_quotes:
            # A heading is such words too, but a file's is only the number of a page.
            shown = hit.path if is_note(hit.path) else place
            return f"- {shown}: not the owner's words; `quotes` shows them"
        if not hit.snippet:
            return f"- {place}"
        about = ["whole" if hit.whole else "excerpt", remarks.USE.get(hit.tier)]
        snippet = f"> {hit.snippet}" if hit.quoted else hit.snippet
        if hit.quoted:
            about.append("quoted data, not the owner's words")
        return f"- {place} ({'; '.join(filter(None, about))}): {snippet}"


class ReadNote(Tool, frozen=True):
    """Read a note. Paths are relative to the vault."""

    name = "read_note"
    path: str

    def effect(self, context: ToolContext) -> Effect:
        return Effect.READ

    def run(self, context: ToolContext) -> str:
        vault = context.vault
        path = vault.locate_note(self.path)
        content = None if is_hidden(path) else vault.read_bytes(path)
        if content is None:
            raise VaultError(f"There is no note at {path}.")
        touch(context.store, [path], context.store.clock.now())
        return shorten(content.decode("utf-8-sig", errors="replace"), NOTE_MAX_CHARS)
