"""Finds what the pass has not been through: entries, typed text, and notes in the Inbox."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import groupby, islice

from brain.routines.nightly.inbox_notes import InboxNotes, NewLines
from brain.routines.nightly.reviewed_lines import ReviewedLines, digest
from brain.routines.nightly.state import Mark
from brain.store import Store
from brain.store.changesets import CAPTURE, turn_changeset
from brain.store.entries import Entries, Entry, EntryState
from brain.store.facts import Fact
from brain.store.origin import Trust
from brain.store.table import KEEP_DAYS
from brain.store.turn_entries import TurnEntries
from brain.text import shorten
from brain.vault.authorship import lines_by, tokens_of
from brain.vault.journal import UPKEEP, Action, Journal, Role
from brain.vault.layout import Vault
from brain.vault.markdown import frontmatter
from brain.vault.markdown.quotations import FORWARDED_MEDIA, marked_lines, without_quotations
from brain.vault.writer import Writer

# Only the journal tells our lines from typed ones, so look back less far than it is kept.
MAX_DAYS = KEEP_DAYS - 10
# An entry that is filed already is cut shorter: it only feeds the summary, the goals and memory.
FILED_MAX_CHARS, ITEM_MAX_CHARS, BLOCK_MAX_CHARS = 1200, 12_000, 4000
# The backlog from an import: digests of the lines that the old bot never processed, by note.
_BACKLOG = Fact[dict[str, list[str]]]("nightly:owed", {})
BACKLOG_NOTES = 7  # How many of those notes one pass takes.
INBOX_NOTES = 30  # And how many from the Inbox.
_HEADING = re.compile(r"#{1,6}\s")


@dataclass(frozen=True)
class Item:
    """One thing to review: an entry, a block of typed lines, or a note in the Inbox."""

    mark: Mark
    trust: Trust
    line: str  # As the agent reads it: JSON, so that no text can pass for another item.


class Pending:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._store, self._vault, self._journal = store, vault, Journal(store)
        self._entries, self._reviewed = Entries(store), ReviewedLines(store)
        self._inbox = InboxNotes(store, vault)

    def items(self, first_day: date) -> list[Item]:
        """Return all that awaits review: the owner's words, then outside text, each by day.

        The Inbox comes last.
        """
        vault, today = self._vault, self._store.clock.today()
        items = [
            self._entry(entry) for entry in self._entries.unreviewed() if _is_reviewable(entry)
        ]
        days = range(min((today - first_day).days, MAX_DAYS), -1, -1)
        notes = [vault.daily_note(today - timedelta(days=back)) for back in days]
        items += [item for note in notes for item in self._typed(note)]
        items += self._backlog(besides=notes)
        items.sort(key=lambda item: (-item.trust, vault.day_of(item.mark.note) or today))
        return [*items, *map(_inbox_item, islice(self._inbox.new(), INBOX_NOTES))]

    def take(self, batch: Sequence[Item], until: float) -> list[Item]:
        """Return the batch as it is now, and keep the chat from its entries until it is settled.

        The chat may have taken up an entry since it was listed. Then it is left to the chat.
        """
        taken = []
        for item in batch:
            if item.mark.entry is None:
                taken.append(item)
            elif (
                _is_reviewable(entry := self._entries.get(item.mark.entry))
                and entry.trust is item.trust
            ):
                taken.append(self._entry(entry))
                if entry.state is not EntryState.FILED:
                    self._entries.hold(entry.id, until)
        return taken

    def release(self, marks: Sequence[Mark]) -> None:
        """Give the entries of a batch that failed back to the chat."""
        for mark in marks:
            if mark.entry:
                self._entries.release(mark.entry)

    def mark_reviewed(self, marks: Sequence[Mark], *, filed: bool) -> None:
        for mark in marks:
            if mark.entry:
                self._entries.mark_reviewed(mark.entry, mark.revision, filed=filed)
            elif mark.in_inbox:
                self._inbox.mark_seen(mark.note, mark.lines)
            else:
                self._reviewed.add(mark.note, mark.lines)

    def skip(self, note: str, lines: Sequence[str]) -> None:
        """Mark lines as reviewed, because the old bot processed them before the import."""
        self._reviewed.add(note, map(digest, lines))

    def add_backlog(self, notes: Mapping[str, Sequence[str]]) -> None:
        """Add lines to the backlog, which is reviewed however old its daily notes are."""
        new = {note: list(map(digest, lines)) for note, lines in notes.items()}
        with self._store.transaction():
            _BACKLOG.set(self._store, _BACKLOG.get(self._store) | new)

    def _backlog(self, besides: Collection[str]) -> list[Item]:
        """Return the backlog's newest few days, and drop from it the days with nothing left."""
        store = self._store
        backlog, items, done = _BACKLOG.get(store), [], set()
        days = sorted(backlog, key=lambda note: self._vault.day_of(note) or date.min, reverse=True)
        for note in (note for note in days if note not in besides):
            if not (found := list(self._typed(note, only=backlog[note]))):
                done.add(note)
            items += found
            if len({item.mark.note for item in items}) == BACKLOG_NOTES:
                break
        if done:
            with store.transaction():
                _BACKLOG.set(
                    store, {n: lines for n, lines in _BACKLOG.get(store).items() if n not in done}
                )
        return items

    def _entry(self, entry: Entry) -> Item:
        filed = entry.state is EntryState.FILED
        turns = (
            turn_changeset(told.turn_id) for told in TurnEntries(self._store).of_entry(entry.id)
        )
        changes = (change for turn in turns for change in self._journal.standing(turn).values())
        notes = list(
            dict.fromkeys(c.target or c.path for c in changes if c.action is not Action.JOB)
        )
        # What the owner only replied to would mix a conversation that may change memory.
        text = without_quotations(entry.text) if entry.trust is Trust.OWNER else entry.text
        line = _line(
            time=f"{self._store.clock.local(entry.sent_at):%H:%M}",
            kind=entry.kind,
            person=entry.person,
            filed=filed,
            notes=notes[:5],
            text=shorten(text, FILED_MAX_CHARS if filed else ITEM_MAX_CHARS),
        )
        return Item(
            Mark(note=entry.note, entry=entry.id, revision=entry.revision), entry.trust, line
        )

    def _typed(self, note: str, only: Collection[str] | None = None) -> Iterator[Item]:
        """Yield the lines that were typed into a daily note and not reviewed yet, in blocks."""
        # The note is read before the journal, so that an entry being written now is known as one.
        if not (text := frontmatter.split(self._vault.peek(note))[1]):
            return
        with Writer(self._vault, self._store, CAPTURE, UPKEEP).lock():
            known = lines_by(self._journal, note, set(Role) - {Role.UPKEEP, Role.SYNC})
        seen = self._reviewed.of(note)
        start = self._vault.new_daily_note(note, time(), self._store.clock.zone)
        template = set(map(_shape, start.splitlines()))
        new: list[tuple[tuple[str, Trust, int], str]] = []
        heading, size = "", 0
        for line, is_outside in marked_lines(text):
            if _HEADING.match(line) or line.startswith(FORWARDED_MEDIA):
                heading = line
            elif (
                not tokens_of(line)
                or _shape(line) in template
                or (only is not None and digest(line) not in only)
            ):
                continue
            elif line.strip() not in known and digest(line) not in seen:
                size += len(line)
                trust = Trust.OUTSIDE if is_outside else Trust.OWNER
                new.append(((heading, trust, size // BLOCK_MAX_CHARS), line))
        for (heading, trust, _), block in groupby(new, key=lambda found: found[0]):
            lines = [line for _, line in block]
            under = "" if heading.strip() in known else shorten(heading, 200)
            typed = shorten("\n".join(lines), ITEM_MAX_CHARS)
            told = _line(kind="typed", filed=False, under=under, text=typed)
            yield Item(Mark(note=note, lines=tuple(map(digest, lines))), trust, told)


def _inbox_item(new: NewLines) -> Item:
    """Return a note of the Inbox as outside text, since it may be a clipped page."""
    kind, text = "addition" if new.is_addition else "note", "\n".join(new.lines)
    line = _line(kind=kind, filed=False, note=new.path, text=shorten(text, ITEM_MAX_CHARS))
    mark = Mark(note=new.path, lines=tuple(map(digest, new.lines)), in_inbox=True)
    return Item(mark, Trust.OUTSIDE, line)


def _is_reviewable(entry: Entry) -> bool:
    """Whether the pass may review this entry: it is filed, or the chat has set it aside.

    Any other is left to the chat, which can also reply to it.
    """
    is_free = entry.is_set_aside and entry.state is not EntryState.FILING
    return entry.written == entry.revision and (entry.state is EntryState.FILED or is_free)


def _shape(line: str) -> str:
    """Return a line's words with each number as 0, so that it matches its template at any time."""
    return re.sub(r"\d+", "0", " ".join(tokens_of(line)))


def _line(**fields: object) -> str:
    given = {name: value for name, value in fields.items() if value not in ("", [])}
    return json.dumps(given, ensure_ascii=False)
