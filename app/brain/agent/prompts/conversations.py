"""Lists the earlier conversations that /resume leads back to."""

from typing import NamedTuple

from brain.agent.claude.pane.records import TRANSCRIPT_DAYS
from brain.agent.prompts.header import without_headers
from brain.errors import BrainError, Translatable
from brain.store import Store
from brain.store.turns import Turns
from brain.text import one_line

ID_LENGTH = 8


class Conversation(NamedTuple):
    id: str
    last_used: float
    opening: str

    @property
    def short_id(self) -> str:
        return self.id[:ID_LENGTH]


def recent(store: Store) -> list[Conversation]:
    """Return those whose transcripts are still kept, the latest first."""
    since = store.clock.now() - TRANSCRIPT_DAYS * 86400
    return [
        Conversation(first.conversation or "", used, one_line(without_headers(first.prompt))[:60])
        for first, used in Turns(store).conversations(since)
    ]


def find(store: Store, start_of_id: str) -> Conversation:
    found = [each for each in recent(store) if each.id.startswith(start_of_id.lower())]
    if len(found) != 1:
        raise BrainError(Translatable("No single conversation has that id. /resume lists them."))
    return found[0]
