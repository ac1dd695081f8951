"""Earlier conversations, which /resume leads back to."""

import re
import time
from sqlite3 import Row
from typing import NamedTuple

from brain.agent.claude.pane.records import TRANSCRIPT_DAYS
from brain.errors import BrainError
from brain.store import Store
from brain.store.turns import CHAT, TurnState

CURRENT = f"{CHAT}:conversation"
ID_LENGTH = 8


class Conversation(NamedTuple):
    id: str
    last_used: float
    opening: str

    @property
    def short_id(self) -> str:
        return self.id[:ID_LENGTH]


def recent(store: Store) -> list[Conversation]:
    """Those whose transcripts are still kept, the latest first."""
    rows = store.rows(
        "SELECT conversation, last_used, prompt FROM turns JOIN"
        " (SELECT min(id) AS first, max(opened_at) AS last_used FROM turns"
        "  WHERE conversation IS NOT NULL AND session = ? AND opened_at > ? GROUP BY conversation)"
        " ON id = first ORDER BY last_used DESC",
        *(CHAT, time.time() - TRANSCRIPT_DAYS * 86400),
    )
    return [
        Conversation(row[0], row[1], " ".join(without_headers(row[2]).split())[:60]) for row in rows
    ]


def find(store: Store, start_of_id: str) -> Conversation:
    found = [each for each in recent(store) if each.id.startswith(start_of_id.lower())]
    if len(found) != 1:
        raise BrainError("No single conversation has that id. /resume lists them.")
    return found[0]


def exchanges(store: Store, conversation: str, count: int) -> list[Row]:
    """Its latest answered turns, oldest first."""
    return store.rows(
        "SELECT * FROM turns WHERE conversation = ? AND state = ? AND reply != ''"
        " ORDER BY id DESC LIMIT ?",
        *(conversation, TurnState.ANSWERED, count),
    )[::-1]


def without_headers(prompt: str) -> str:
    """Without the headers that we put before its messages."""
    return re.sub(r"^\[\w+ \d{4}-\d\d-\d\d \d\d:\d\d [^\]\n]*\] ", "", prompt, flags=re.MULTILINE)
