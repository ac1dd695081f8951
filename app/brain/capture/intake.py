"""Storing a message. Once `accept` has returned, it cannot be lost."""

import time
from sqlite3 import Row

from brain.capture import files, grouping
from brain.capture.message import UNKNOWN, Message, Quote
from brain.home import Home
from brain.store import Store, outbox
from brain.store.origin import Trust

QUOTE_MAX_CHARS = 4096


def accept(home: Home, key: str, message: Message, raw: str | None = None) -> int | None:
    """Return the id of its entry, or None if the message came before or changes nothing."""
    store = home.store
    with store.transaction():
        if store.row("SELECT 1 FROM inbox WHERE key = ?", key):
            return None
        earlier = _earlier_version(store, message) if message.edited else None
        # A live location is edited every few seconds for hours. Where it began is what is kept.
        if earlier and message.kind == "location":
            return None
        if earlier:
            entry, before = earlier["entry_id"], _stored(earlier)
            message = message.model_copy(update=_as_resolved(before))
            # Telegram also reports edits that nobody can see.
            changed = _content(message) != _content(before)
        else:
            message, entry = _place(store, message)
            changed = True
        if entry is None:
            entry = _open_entry(home, message)
        elif changed:
            _reopen_entry(store, entry, message)
        store.insert(
            "inbox",
            key=key,
            entry_id=entry,
            message_id=message.id,
            album=message.album,
            message=message.model_dump_json(exclude_defaults=True),
            raw=raw,
        )
        files.plan(home, entry, message)
        store.ring("scribe")
    return entry if changed else None


def messages_of(store: Store, entry: int) -> list[Message]:
    """An entry's messages in the order they came, each in its newest wording."""
    rows = store.rows("SELECT * FROM inbox WHERE entry_id = ? ORDER BY id", entry)
    return [_stored(row) for row in {row["message_id"]: row for row in rows}.values()]


def _open_entry(home: Home, message: Message) -> int:
    now = time.time()
    if message.kind == UNKNOWN:
        text = home.i18n.gettext(
            "I cannot read this kind of message. It is in the daily note just as it came."
        )
        outbox.send(home.store, message.origin, text, reply_to=message.id)
    return home.store.insert(
        "entries",
        **message.origin._asdict(),
        sent_at=message.sent_at,
        received_at=now,
        note=home.vault.daily_note(home.local(message.sent_at).date()),
        trust=message.trust,
        # Unless words came with it, there is nothing for the agent to read.
        filed=message.kind == UNKNOWN and not message.length,
        due_at=now + grouping.wait_for_more(message),
    )


def _reopen_entry(store: Store, entry: int, message: Message) -> None:
    store.run(
        "UPDATE entries SET revision = revision + 1, trust = min(trust, ?), due_at = ?"
        " WHERE id = ?",
        message.trust,
        time.time() + grouping.wait_for_more(message),
        entry,
    )


def _place(store: Store, message: Message) -> tuple[Message, int | None]:
    """The new message with what it quotes filled in, and the entry that it adds to, if any."""
    if (quote := message.quote) and quote.message_id:
        entry = _transcribed_entry(store, message, quote)
        if entry and message.kind == "text":
            return message.model_copy(update={"corrects": True, "quote": None}), entry
        message = message.model_copy(update={"quote": _filled_in(store, message, quote)})
    if message.album and (part := _latest(store, message, "album = ?", message.album)):
        return message, part["entry_id"]
    if message.length or message.forwarded_from:
        return message, _continued_entry(store, message)
    return message, None


def _continued_entry(store: Store, message: Message) -> int | None:
    if not (row := _latest(store, message, "TRUE")):
        return None
    entry: int = row["entry_id"]
    last = _stored(row)
    opening = "SELECT * FROM inbox WHERE entry_id = ? ORDER BY id LIMIT 1"
    first = _stored(store.rows(opening, entry)[0])
    joins = grouping.continues_paste(last, message) or grouping.follows_comment(
        first, last, message
    )
    return entry if joins else None


def _transcribed_entry(store: Store, message: Message, quote: Quote) -> int | None:
    """The entry whose transcript the quoted message showed."""
    entry: int | None = store.value(
        "SELECT entry_id FROM files WHERE shown_in ="
        " (SELECT max(id) FROM outbox WHERE message_id = ? AND channel = ? AND chat = ?)",
        quote.message_id,
        *message.origin,
    )
    return entry


def _filled_in(store: Store, message: Message, quote: Quote) -> Quote:
    """A reply to a recording or a file quotes its entry, which has the transcript and the path."""
    row = _latest(store, message, "message_id = ?", quote.message_id)
    if quote.selected or not row or not _stored(row).attachments or not row["text"]:
        return quote
    trust = Trust(min(quote.trust, row["trust"]))
    return quote.model_copy(update={"text": row["text"][:QUOTE_MAX_CHARS], "trust": trust})


def _earlier_version(store: Store, edit: Message) -> Row | None:
    row = _latest(store, edit, "message_id = ?", edit.id)
    # A new bot numbers its messages from 1 again.
    return row if row and _stored(row).sent_at == edit.sent_at else None


def _as_resolved(before: Message) -> dict[str, object]:
    """An edit cannot change what a message replies to."""
    return {"quote": before.quote, "corrects": before.corrects}


def _content(message: Message) -> tuple[str, list[str]]:
    return message.text, [file.identity for file in message.attachments]


def _latest(store: Store, beside: Message, condition: str, *values: object) -> Row | None:
    """The newest message of the same chat that meets the condition."""
    return store.row(
        "SELECT entry_id, message, trust, text FROM inbox CROSS JOIN entries"
        f" ON entries.id = entry_id WHERE channel = ? AND chat = ? AND {condition}"
        " ORDER BY inbox.id DESC LIMIT 1",
        *beside.origin,
        *values,
    )


def _stored(row: Row) -> Message:
    return Message.model_validate_json(row["message"])
