"""Slash commands and button presses, stored like messages and carried out once."""

import time
from typing import NamedTuple

from brain.store import Store
from brain.store.origin import Address


class Request(NamedTuple):
    id: int
    key: str
    origin: Address
    message_id: int | None
    name: str
    argument: str


def known(store: Store, key: str) -> bool:
    return store.row("SELECT 1 FROM requests WHERE key = ?", key) is not None


def add(
    store: Store,
    key: str,
    origin: Address,
    message_id: int | None,
    name: str,
    argument: str,
    handler: str,
) -> None:
    """`handler` is the bell of whoever carries it out."""
    store.insert(
        "requests",
        key=key,
        **origin._asdict(),
        message_id=message_id,
        name=name,
        argument=argument,
        handler=handler,
        received_at=time.time(),
    )
    store.ring(handler)


def waiting(store: Store, handler: str) -> list[Request]:
    rows = store.rows("SELECT * FROM requests WHERE handler = ? AND NOT done ORDER BY id", handler)
    return [
        Request(r["id"], r["key"], Address.of(r), r["message_id"], r["name"], r["argument"])
        for r in rows
    ]


def finish(store: Store, request: Request, *, failed: bool = False) -> None:
    store.update("requests", request.id, done=True, failed=failed)
