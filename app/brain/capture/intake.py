"""Stores a message and decides which entry it belongs to. After `accept`, it cannot be lost."""

from brain.capture import grouping
from brain.capture.attachments import Attachments
from brain.capture.files import Files
from brain.capture.inbox import Inbox, Received
from brain.capture.message import UNKNOWN, Message, Quote
from brain.locales import Translator
from brain.store import Store
from brain.store.entries import Entries
from brain.store.origin import Trust
from brain.store.outbox import Outbox
from brain.vault.layout import Vault

QUOTE_MAX_CHARS = 4096


class Intake:
    def __init__(self, store: Store, vault: Vault, i18n: Translator) -> None:
        self._store, self._vault, self._i18n = store, vault, i18n
        self._inbox, self._entries = Inbox(store), Entries(store)
        self._attachments = Attachments(store, vault)

    def accept(self, key: str, message: Message, raw: str | None = None) -> int | None:
        """Store a message; return its entry's id, or None if it is a repeat or changes nothing."""
        with self._store.transaction():
            if self._inbox.has(key):
                return None
            earlier = self._earlier_version(message) if message.edited else None
            # A live location is edited every few seconds for hours. Where it began is what is kept.
            if earlier and message.kind == "location":
                return None
            entry: int | None
            if earlier:
                entry, before = earlier.entry_id, earlier.message
                # An edit cannot change what a message replies to.
                kept = {"quote": before.quote, "corrects": before.corrects}
                message = message.model_copy(update=kept)
                # A channel may also report edits that nobody can see.
                changed = _content(message) != _content(before)
            else:
                message, entry = self._place(message)
                changed = True
            due_at = self._store.clock.now() + grouping.wait_for_more(message)
            if entry is None:
                entry = self._add_entry(message, due_at)
            elif changed:
                self._entries.add_message(entry, message.id, message.trust, due_at)
            self._inbox.add(key, entry, message, raw)
            self._attachments.plan(entry, message)
        return entry if changed else None

    def _add_entry(self, message: Message, due_at: float) -> int:
        if message.kind == UNKNOWN:
            text = self._i18n.gettext(
                "I cannot read this kind of message. It is in the daily note just as it came."
            )
            Outbox(self._store).send(message.origin, text, reply_to=message.id)
        note = self._vault.daily_note(self._store.clock.local(message.sent_at).date())
        # Unless words came with it, there is nothing for the agent to read.
        is_empty = message.kind == UNKNOWN and not message.length
        return self._entries.add(
            *(message.origin, message.id, message.sent_at, note, message.trust),
            due_at=None if is_empty else due_at,
        )

    def _place(self, message: Message) -> tuple[Message, int | None]:
        """Return the message with what it quotes filled in, and the entry that it adds to."""
        if (quote := message.quote) and quote.message_id:
            shown = Outbox(self._store).sent_as(message.origin, quote.message_id)
            recording = Files(self._store).shown_in(shown.id) if shown else None
            if recording and message.kind == "text":
                correction = message.model_copy(update={"corrects": True, "quote": None})
                return correction, recording.entry_id
            quoted = self._inbox.latest_version(message.origin, quote.message_id)
            message = message.model_copy(update={"quote": self._filled_in(quote, quoted)})
        if message.album and (part := self._inbox.latest_in_album(message.origin, message.album)):
            return message, part.entry_id
        if message.length or message.forwarded_from:
            return message, self._continued_entry(message)
        return message, None

    def _continued_entry(self, message: Message) -> int | None:
        if not (latest := self._inbox.latest(message.origin)):
            return None
        first, last = self._inbox.first_of(latest.entry_id), latest.message
        if grouping.continues_paste(last, message) or grouping.follows_comment(
            first, last, message
        ):
            return latest.entry_id
        return None

    def _filled_in(self, quote: Quote, quoted: Received | None) -> Quote:
        """Return the quote. For a recording or a file, its text becomes that of the entry.

        The entry has the transcript and the file's path, which the channel's own quote lacks.
        """
        if quote.selected or not quoted or not quoted.message.attachments:
            return quote
        if not (entry := self._entries.get(quoted.entry_id)).text:
            return quote
        trust = Trust(min(quote.trust, entry.trust))
        return quote.model_copy(update={"text": entry.text[:QUOTE_MAX_CHARS], "trust": trust})

    def _earlier_version(self, edit: Message) -> Received | None:
        found = self._inbox.latest_version(edit.origin, edit.id)
        # A new bot numbers its messages from 1 again.
        return found if found and found.message.sent_at == edit.sent_at else None


def _content(message: Message) -> tuple[str, list[str]]:
    return message.text, [file.identity for file in message.attachments]
