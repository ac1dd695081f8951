"""The `outbox` table. Whatever is said to the owner is stored here, and delivered from here."""

import json
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from pydantic import Json

from brain.channels.capabilities import PERSISTENT, ChannelName
from brain.store import Bell
from brain.store.origin import Address
from brain.store.table import ChatRecord, Table
from brain.text import encodable, with_hosts
from brain.text.tables import with_narrow_tables

# Spelt as in the index `outbox_unsent`, or SQLite will not use that.
_UNSENT = "state != 'sent'"
_PERSISTENT = f"channel IN ({', '.join(repr(str(name)) for name in PERSISTENT)})"


class Button(NamedTuple):
    """A button under a message. Pressing it runs `command`, such as "undo 12"."""

    label: str
    command: str  # At most 64 bytes, which is all that Telegram allows.


Buttons = Sequence[Sequence[Button]]


class OutboxState(StrEnum):
    QUEUED = "queued"  # Its next part goes no sooner than `due_at`.
    SENT = "sent"
    FAILED = "failed"  # Given up at `due_at`. It holds up nothing, until it is queued again.


class Outgoing(ChatRecord, frozen=True):
    state: OutboxState
    text: str  # Markdown.
    buttons: Json[list[list[Button]]]
    folded: bool  # It is plain text, shown as a collapsed quotation.
    details: str | None  # Plain text that is folded away beneath it.
    file: str | None
    reply_to: int | None
    replaces: int | None  # The message that it takes the place of, if the channel can edit.
    turn_id: int | None  # The turn that it ends.
    approval_id: int | None  # The question that it asks.
    parts_sent: int
    unconfirmed: int  # Sends of the next part whose outcome is unknown.
    failures: int
    due_at: float


class Outbox(Table[Outgoing]):
    name, record = "outbox", Outgoing

    def send(
        self,
        to: Address,
        markdown: str,
        *,
        reply_to: int | None = None,
        replaces: int | None = None,
        buttons: Buttons = (),
        folded: bool = False,
        file: str | None = None,
        turn: int | None = None,
        approval: int | None = None,
        details: str | None = None,
        own_links: Collection[str] = (),
    ) -> int:
        """Queue a message, and return its number.

        Outside text may have chosen a link in it, so each shows its host, but for `own_links`.
        """
        if not (folded or file or to.capabilities.is_interactive):  # That shows whole addresses.
            if width := to.capabilities.max_table_width:
                markdown = with_narrow_tables(markdown, width)
            markdown = with_hosts(markdown, own_links)
        with self._store.transaction():
            self._store.ring(Bell.DELIVERY, to.reader)
            return self._insert(
                **to._asdict(),
                state=OutboxState.QUEUED,
                text=encodable(markdown),
                reply_to=reply_to,
                replaces=replaces,
                buttons=json.dumps(buttons),
                folded=folded,
                details=details and encodable(details),
                file=file,
                turn_id=turn,
                approval_id=approval,
                due_at=self._now(),
            )

    def next_in_each_chat(self, channel: ChannelName) -> list[Outgoing]:
        queued = f"SELECT min(id) FROM outbox WHERE {_UNSENT} AND state = 'queued' AND channel = ?"
        return self._select(f"id IN ({queued} GROUP BY chat) ORDER BY id", channel)

    def count_queued(self, channel: ChannelName) -> int:
        return self._count(f"{_UNSENT} AND state = 'queued' AND channel = ?", channel)

    def count_failed(self, since: float) -> int:
        return self._count(f"{_UNSENT} AND state = 'failed' AND due_at > ?", since)

    def oldest_due(self) -> float | None:
        """Return since when a message has been due in a chat that can always be written to."""
        oldest = self._first(f"{_UNSENT} AND state = 'queued' AND {_PERSISTENT} ORDER BY due_at")
        return oldest.due_at if oldest else None

    def sent_as(self, to: Address, message_id: int) -> Outgoing | None:
        """Return the row whose last part the channel knows by this id."""
        return self._first(
            "message_id = ? AND channel = ? AND chat = ? ORDER BY id DESC", message_id, *to
        )

    def find(self, number: int) -> Outgoing | None:
        return self._first("id = ?", number)

    def recent(self, chat: Address, before: float, count: int) -> list[Outgoing]:
        """Return a chat's latest messages, less those that took the place of another."""
        condition = "channel = ? AND chat = ? AND replaces IS NULL AND due_at < ?"
        return self._select(f"{condition} ORDER BY id DESC LIMIT ?", *chat, before, count)

    def count_after(self, chat: Address, number: int) -> int:
        return self._count(
            "id > ? AND channel = ? AND chat = ? AND replaces IS NULL", number, *chat
        )

    def remove_buttons(self, number: int) -> None:
        self._update(number, buttons="[]")

    def rewrite(self, number: int, like: Outgoing) -> None:
        """Edit a message, for a channel that shows the rows themselves."""
        self._update(number, text=like.text, details=like.details, buttons=json.dumps(like.buttons))

    def begin_part(self, message: Outgoing) -> None:
        """Count a send before it is made, so that a crash in it leaves the outcome unknown."""
        self._update(message.id, unconfirmed=message.unconfirmed + 1)

    def part_not_sent(self, message: Outgoing) -> None:
        """Take back the count of `begin_part`: the channel surely did not get it."""
        self._update(message.id, unconfirmed=message.unconfirmed)

    def part_sent(self, message: Outgoing, message_id: int | None, *, is_last: bool) -> None:
        self._update(
            message.id,
            state=OutboxState.SENT if is_last else OutboxState.QUEUED,
            sent_at=self._now() if is_last else None,
            parts_sent=message.parts_sent + 1,
            unconfirmed=0,
            failures=0,
            message_id=message_id,
        )

    def postpone(self, message: Outgoing, seconds: float) -> None:
        self._update(message.id, failures=message.failures + 1, due_at=self._now() + seconds)

    def mark_failed(self, message: Outgoing) -> None:
        failures = message.failures + 1
        self._update(message.id, state=OutboxState.FAILED, failures=failures, due_at=self._now())

    def ask_again(self, approval_id: int) -> None:
        """Queue a question once more, for a reader that never saw it."""
        self._store.run(
            "UPDATE outbox SET state = 'queued', sent_at = NULL, parts_sent = 0"
            " WHERE approval_id = ?",
            approval_id,
        )

    def queue_again(self, numbers: Sequence[int]) -> None:
        """Make those of these messages that are FAILED due now."""
        for number in numbers:
            if message := self._first("id = ? AND state = 'failed'", number):
                self._update(number, state=OutboxState.QUEUED, due_at=self._now())
                self._store.ring(Bell.DELIVERY, message.address.reader)

    def retry_all(self) -> int:
        """Make every QUEUED or FAILED message due now; return how many there are."""
        for channel in PERSISTENT:
            self._store.ring(Bell.DELIVERY, channel)
        return self._store.run(
            f"UPDATE outbox SET state = 'queued', due_at = ? WHERE {_UNSENT}"
            f" AND (state = 'failed' OR {_PERSISTENT})",
            self._now(),
        )

    def prune(self, before: float) -> None:
        """Drop what was sent or given up, and what has waited for a terminal, since `before`."""
        self._delete(
            f"sent_at < ?1 OR (due_at < ?1 AND (state = 'failed' OR NOT {_PERSISTENT}))", before
        )
