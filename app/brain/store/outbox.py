"""Everything said to the owner is stored first; a front end then delivers it."""

import json
import time
from collections.abc import Sequence
from typing import NamedTuple

from brain.store import Store
from brain.store.origin import Address


class Button(NamedTuple):
    """Pressing it runs `command`, such as "undo 12". Telegram allows that 64 bytes."""

    label: str
    command: str


def send(
    store: Store,
    to: Address,
    markdown: str,
    *,
    reply_to: int | None = None,
    buttons: Sequence[Sequence[Button]] = (),
    folded: bool = False,
    file: str | None = None,
    turn: int | None = None,
) -> int:
    """Queue a message. A `folded` one is plain text shown as a collapsed quotation."""
    with store.transaction():
        store.ring(to.bell)
        return store.insert(
            "outbox",
            **to._asdict(),
            text=markdown,
            reply_to=reply_to,
            buttons=json.dumps(buttons),
            folded=folded,
            file=file,
            turn_id=turn,
            due_at=time.time(),
        )
