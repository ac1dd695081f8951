"""Remembers which lines of which notes a conversation was shown, so that none is sent twice."""

from dataclasses import dataclass, field
from typing import Self

from pydantic import BaseModel

from brain.store import Store
from brain.store.facts import Fact
from brain.store.turns import CONVERSATION, Turn, Turns, TurnState

MAX_NOTES, MAX_TURNS = 60, 50


class _Record(BaseModel):
    turn: int = 0  # The last that was shown anything.
    lines: dict[str, list[str]] = {}
    since: int = 0  # Turns up to this one have been compacted away.


_RECORD = Fact[_Record]("chat:seen", _Record(), personal=True)


@dataclass
class Seen:
    text: str = ""  # The conversation's brief and its earlier messages.
    lines: dict[str, list[str]] = field(default_factory=dict)  # By path, the latest last.

    @classmethod
    def before(cls, store: Store, turn: Turn, brief: str) -> Self:
        """Return what the turn's conversation is sure to hold. A failed turn may have been cut."""
        turns, record = Turns(store, turn.session), _RECORD.get(store)
        conversation = CONVERSATION.of(turn.session).get(store) or ""
        earlier = [t for t in turns.exchanges(conversation, MAX_TURNS) if t.id > record.since]
        last = turns.find(record.turn)
        holds = last and last.conversation == conversation and last.state is TurnState.ANSWERED
        lines = dict(record.lines) if holds else {}
        return cls("\n".join([brief, *(each.prompt for each in earlier)]), lines)

    def add(self, path: str, lines: list[str]) -> None:
        self.lines.pop(path, None)
        self.lines[path] = lines

    def save(self, store: Store, turn: Turn) -> None:
        lines, record = dict([*self.lines.items()][-MAX_NOTES:]), _RECORD.get(store)
        if lines:
            _RECORD.set(store, _Record(turn=turn.id, lines=lines, since=record.since))

    @staticmethod
    def forget(store: Store) -> None:
        """Take note that a compaction has dropped all that was shown so far."""
        last = Turns(store).last()
        _RECORD.set(store, _Record(since=last.id if last else 0))
