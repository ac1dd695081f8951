"""Tells whether a note, an entry or a job is known to hold outside text.

Three things make it known: the text is a quotation, it is in a file that was sent, or the journal
says that the agent wrote it at the word of outside text. We write no marks into notes.
"""

import re
from collections.abc import Iterator

from brain.capture.inbox import Inbox
from brain.capture.message import Quote
from brain.memory.index import terms
from brain.memory.matching.words import Text, Word
from brain.store import Store
from brain.store.changesets import turn_of
from brain.store.entries import Entries, Entry
from brain.store.origin import Trust
from brain.store.outbox import Outbox
from brain.store.turn_entries import TurnEntries
from brain.store.turns import Turn, Turns
from brain.vault.authorship.marks import Marks
from brain.vault.journal import Change, Journal, Role
from brain.vault.layout import Vault, is_standing
from brain.vault.markdown import daily, frontmatter
from brain.vault.markdown.quotations import is_quotation, marked_lines, without_quotations
from brain.vault.names import is_note, name_of

# The property, with the lines that its value runs on to.
_DESCRIPTION = re.compile(r"^\W*description\W*:.*(\n+[ \t-].*)*", re.MULTILINE)


class OutsideText:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._store, self._vault, self._journal = store, vault, Journal(store)
        self._marks = Marks(store, vault)

    def is_in_file(self, path: str) -> bool:
        """Whether any of this file is outside text."""
        if self.was_sent(path) or self.filed_lines(path):
            return True
        # Every conversation is told the standing notes, so a quotation there is the owner's choice.
        has_marks = is_note(path) and not is_standing(path)
        return has_marks and any(outside for _, outside in marked_lines(self._vault.peek(path)))

    def is_in_passage(self, path: str, heading: str = "") -> bool:
        """Whether a passage may hold outside text even with its quotations left out."""
        is_entry = (
            bool(found := daily.entries(f"## {heading}")) and found[0].kind != daily.AGENT_KIND
        )
        return self.was_sent(path) or (not is_entry and bool(self.filed_lines(path)))

    def was_sent(self, path: str) -> bool:
        """Whether this is an attachment, or was one before it was moved. Its name counts too."""
        return self._marks.was_sent(path)

    def filed_lines(self, path: str) -> set[str]:
        return self._marks.lines(path)

    def notes(self, *, or_mixed: bool = False) -> set[str]:
        """Return the paths of the notes that may hold outside text with nothing to show it.

        `or_mixed` adds those that the agent changed with outside text in view, or perhaps so.
        """
        found = self._marks.candidates()
        if or_mixed:
            clean = Turns(self._store).clean_changesets()
            mixed = (path for made, path in self._journal.agent_paths() if made not in clean)
            found |= self._marks.lineage.routes().onward(mixed)
        return found

    def is_in_shown(self, path: str, heading: str = "", text: str = "") -> bool:
        """Whether a passage that is shown unasked holds outside text, or its note's name does.

        Lines that were filed from outside text may have been made to look like an owner's entry.
        """
        if not self._marks.filed_places(path):
            return self.was_sent(path)
        return (
            self.is_in_passage(path, heading)
            or any(line in text for line in self.filed_lines(path))
            or self._marks.was_named(path)
        )

    def is_in_name(self, path: str) -> bool:
        """Whether outside text may have chosen a note's name: the owner did not say its words."""
        name = [Word.of(word) for word in terms.words(name_of(path))]
        return self.was_sent(path) or any(
            self._marks.gave_name(change, path)
            and not (turn and all(map(Text(owner_text(self._store, turn)).holds, name)))
            for turn, change in self._mixed_changes(path)
        )

    def is_in_description(self, path: str) -> bool:
        """Whether outside text may have chosen the words of a note's description."""
        written = set(self.filed_lines(path))
        for _, change in self._mixed_changes(path):
            before, after = (
                set(map(str.strip, (side or b"").decode(errors="replace").splitlines()))
                for side in (change.before, change.after)
            )
            written |= after - before
        found = written and _DESCRIPTION.search(frontmatter.split(self._vault.peek(path))[0])
        return bool(found and written.intersection(map(str.strip, found[0].splitlines())))

    def _mixed_changes(self, path: str) -> Iterator[tuple[Turn | None, Change]]:
        """Yield the changes that the agent made to a note with outside text in view.

        What a job or another MCP client had in view is not known, so their changes count.
        """
        for changeset, author, change in self._marks.trail(path):
            turn = Turns(self._store).find(turn_of(changeset) or 0)
            is_mixed = turn is None or bool(turn.outside)
            if author.role is Role.OUTSIDE or (author.role is Role.AGENT and is_mixed):
                yield turn, change

    def is_in_job(self, number: int | None) -> bool:
        return self._journal.has_role(str(number), Role.OUTSIDE)

    def is_in_entry(self, entry: Entry) -> bool:
        """Whether an entry is outside text or quotes some, as a reply to one of ours may."""
        if entry.trust is Trust.OUTSIDE:
            return True
        messages = Inbox(self._store).messages_of(entry.id)
        typed = (line for message in messages for line in message.text.splitlines())
        quotes = (message.quote for message in messages if message.quote)
        return any(map(is_quotation, typed)) or not all(self._is_clean(entry, q) for q in quotes)

    def _is_clean(self, entry: Entry, quote: Quote) -> bool:
        """Whether what is quoted is the owner's own message, or our reply in a clean turn."""
        if quote.message_id is None:
            return False
        # One id can name a message of each: a press has that of its button's message, and a new
        # bot numbers from 1 again.
        own = Inbox(self._store).latest_version(entry.address, quote.message_id)
        if own and any(map(is_quotation, own.message.text.splitlines())):
            return False
        if ours := Outbox(self._store).sent_as(entry.address, quote.message_id):
            turn = Turns(self._store).find(ours.turn_id) if ours.turn_id else None
            return turn is not None and not (turn.outside or self._is_in_receipt(turn))
        return own is not None

    def _is_in_receipt(self, turn: Turn) -> bool:
        """Whether a receipt may show some. It names tasks and jobs that the agent never read."""
        paths = {change.path for change in self._journal.changes(turn.changeset)}
        return any(self._marks.filed_places(path) or self.is_in_file(path) for path in paths)


def owner_text(store: Store, turn: Turn) -> str:
    """Return what the owner said for this turn: their messages, captions and comments."""
    texts = []
    for told in TurnEntries(store).of_turn(turn.id):
        if Entries(store).get(told.entry_id).trust is Trust.OWNER:
            texts.append(told.text)
        else:
            messages = Inbox(store).messages_of(told.entry_id)
            texts += [message.own_text for message in messages if message.own_text]
    # A reply quotes what it answers, and the links in that are not the owner's.
    return without_quotations("\n".join(texts)).strip()
