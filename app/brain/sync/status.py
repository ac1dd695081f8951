"""Stores how the last sync went, and who waits for the next. It loads no git code."""

from pydantic import BaseModel

from brain.store.facts import Fact
from brain.store.origin import Address


class SyncStatus(BaseModel):
    at: float | None  # Of the last success.
    error: str | None = None  # Why the last one failed.


STATUS = Fact[SyncStatus | None]("sync", None)
# The chats that sent /sync.
ASKERS = Fact[list[Address]]("sync:askers", [])
