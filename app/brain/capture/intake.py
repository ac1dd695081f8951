"""Storing a message. Once `accept` has returned, it cannot be lost."""

import os
import time
from datetime import datetime
from itertools import count

from brain.capture.message import Attachment, Message
from brain.home import Home
from brain.vault.names import numbered


def accept(home: Home, key: str, message: Message, raw: str | None = None) -> int | None:
    """Return the id of its entry, or None if a message with this key came before."""
    store, now = home.store, time.time()
    sent = home.local(message.sent_at)
    with store.transaction():
        if store.row("SELECT 1 FROM inbox WHERE key = ?", key):
            return None
        entry = store.insert(
            "entries",
            **message.origin._asdict(),
            sent_at=message.sent_at,
            received_at=now,
            note=home.vault.daily_note(sent.date()),
            trust=message.trust,
            due_at=now,
        )
        store.insert(
            "inbox",
            key=key,
            entry_id=entry,
            message_id=message.id,
            message=message.model_dump_json(),
            raw=raw,
        )
        if attachment := message.attachment:
            store.insert(
                "files",
                entry_id=entry,
                message_id=message.id,
                source=attachment.source,
                path=_free_path(home, message.kind, attachment, sent),
                speech=attachment.speech,
                step="download",
                due_at=now,
            )
            store.ring("files")
        store.ring("scribe")
    return entry


def _free_path(home: Home, kind: str, attachment: Attachment, sent: datetime) -> str:
    """The name is chosen now, so that the entry can embed the file before it has arrived."""
    wanted = f"{home.vault.attachment_folder(sent.date())}/{kind}-{sent:%H%M%S}{attachment.suffix}"
    return next(
        path
        for path in (numbered(wanted, number) for number in count(1))
        if not os.path.lexists(home.vault.root / path)
        and not home.store.row("SELECT 1 FROM files WHERE path = ?", path)
    )
