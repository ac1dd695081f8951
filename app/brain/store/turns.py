"""The `turns` table. A turn is one prompt and all that follows from it, up to the reply."""

import json
from enum import StrEnum

from pydantic import Json

from brain.store import Bell, Store
from brain.store.changesets import turn_changeset
from brain.store.facts import Fact
from brain.store.origin import SERVED, Address, Trust
from brain.store.table import ChatRecord, Table

# The two sessions. Each has at most one open turn.
CHAT, JOBS = "chat", "jobs"
# For each session: Claude Code's name for its conversation, and the last turn before a /clear.
CONVERSATION = Fact[str | None]("{}:conversation", None, personal=True)
_CLEARED = Fact[int]("{}:cleared", 0, personal=True)
# Sources of outside text. Any other is the name of an MCP server, as in `mcp__calendar`.
ANY_TEXT = "text"  # A forward, a file, a page, a quotation.
SHELL = "shell"  # What a command printed, or a subagent reported.


class TurnState(StrEnum):
    TYPED = "typed"
    RUNNING = "running"
    ANSWERED = "answered"
    STOPPED = "stopped"
    FAILED = "failed"


class Turn(ChatRecord, frozen=True):
    session: str
    conversation: str | None
    reply_to: int | None
    trust: Trust  # Whose words began it.
    outside: Json[frozenset[str]]  # The sources of the outside text that its conversation holds.
    prompt: str
    state: TurnState
    draft: str | None  # The reply so far.
    activity: str | None  # What it is doing.
    reply: str | None
    opened_at: float
    closed_at: float | None

    @property
    def changeset(self) -> str:
        return turn_changeset(self.id)


class Turns(Table[Turn]):
    name, record = "turns", Turn

    def __init__(self, store: Store, session: str = CHAT) -> None:
        super().__init__(store)
        self.session = session

    def current(self) -> Turn | None:
        return self._first("session = ? AND closed_at IS NULL", self.session)

    def find(self, turn_id: int) -> Turn | None:
        return self._first("id = ?", turn_id)

    def last(self, address: Address | None = None) -> Turn | None:
        """Return the newest turn of whoever is being served, or the newest for one chat."""
        if address:
            return self._first("channel = ? AND chat = ? ORDER BY id DESC", *address)
        return self._first(f"{_theirs()} ORDER BY id DESC", self.session)

    def in_chat(self, address: Address) -> list[Turn]:
        return self._select("channel = ? AND chat = ? ORDER BY id", *address)

    def is_open(self, turn: Turn) -> bool:
        return self.get(turn.id).closed_at is None

    def has_closed(self, prompt_id: str | None) -> bool:
        """Whether the turn that Claude Code knows by this name is over."""
        return self._count("prompt_id = ?", prompt_id) > 0

    def answered_after(self, turn_id: int) -> list[Turn]:
        return self._select(
            "id > ? AND session = ? AND state = 'answered' ORDER BY id", turn_id, self.session
        )

    def up_to_next_answer(self, failed: int) -> list[int]:
        """Return the turns after a failed one, up to the first answer. They saw its messages."""
        later = "FROM turns WHERE id > ?1 AND session = ?2"
        last = f"SELECT coalesce(min(id), 1e18) {later} AND state = 'answered'"
        rows = self._store.rows(f"SELECT id {later} AND id <= ({last})", failed, self.session)
        return [number for (number,) in rows]

    def clean_changesets(self) -> set[str]:
        """Return the changesets of every session's turns that had no outside text in view."""
        rows = self._store.rows("SELECT id FROM turns WHERE outside = '[]'")
        return {turn_changeset(number) for (number,) in rows}

    def hand_off(self, count: int) -> list[Turn]:
        """Return the latest answered turns since the last /clear, oldest first."""
        return self._select(
            f"{_theirs()} AND state = 'answered' AND reply != '' AND id > ?"
            " ORDER BY id DESC LIMIT ?",
            *(self.session, _CLEARED.of(self.session).get(self._store), count),
        )[::-1]

    def exchanges(self, conversation: str, count: int) -> list[Turn]:
        """Return a conversation's latest answered turns, oldest first."""
        return self._select(
            "conversation = ? AND state = 'answered' AND reply != '' ORDER BY id DESC LIMIT ?",
            *(conversation, count),
        )[::-1]

    def conversations(self, since: float) -> list[tuple[Turn, float]]:
        """Return each conversation's first turn and when it was last used, the latest first."""
        rows = self._store.rows(
            "SELECT min(id), max(opened_at) AS used FROM turns WHERE conversation IS NOT NULL"
            " AND session = ? AND opened_at > ? GROUP BY conversation"
            f" HAVING min({SERVED.get().rows}) ORDER BY used DESC",
            *(self.session, since),
        )
        return [(self.get(first), used) for first, used in rows]

    def has_others_turns(self) -> bool:
        """Whether somebody else has spoken in the conversation, as when all shared one."""
        served, conversation = SERVED.get(), CONVERSATION.of(self.session).get(self._store)
        condition = f"conversation = ? AND NOT {served.rows}"
        return bool(served.numbers and self._count(condition, conversation))

    def for_auto_memory(self, since: float, count: int) -> list[Turn]:
        """Return the owner's answered turns that auto-memory has not had, newest first."""
        return self._select(
            f"{_theirs()} AND state = 'answered' AND trust = ? AND NOT auto_memory_run"
            " AND opened_at > ? ORDER BY id DESC LIMIT ?",
            *(self.session, Trust.OWNER, since, count),
        )

    def open(self, prompt: str, origin: Address, trust: Trust, reply_to: int | None = None) -> Turn:
        """Open a turn, which holds whatever outside text its conversation already does."""
        conversation = CONVERSATION.of(self.session).get(self._store)
        before = self._first("conversation = ? ORDER BY id DESC", conversation)
        number = self._insert(
            outside=json.dumps(sorted(before.outside if before else ())),
            session=self.session,
            conversation=conversation,  # Already, since the hook that confirms it can be lost.
            **origin._asdict(),
            reply_to=reply_to,
            trust=trust,
            prompt=prompt,
            state=TurnState.TYPED,
            opened_at=self._now(),
        )
        return self.get(number)

    def mark_running(self, turn: Turn) -> None:
        conversation = CONVERSATION.of(self.session).get(self._store)
        self._update(turn.id, state=TurnState.RUNNING, conversation=conversation)
        self._store.ring(Bell.DELIVERY, turn.address.reader)

    def mix(self, turn: Turn, source: str = ANY_TEXT) -> None:
        """Record that outside text has entered the conversation. Its later turns inherit that."""
        with self._store.transaction():
            if source not in (sources := self.get(turn.id).outside):
                self._update(turn.id, outside=json.dumps(sorted({*sources, source})))

    def show_draft(self, turn: Turn, draft: str | None) -> None:
        self._update(turn.id, draft=draft, activity=None)
        self._store.ring(Bell.DELIVERY, turn.address.reader)

    def show_activity(self, turn: Turn, activity: str) -> None:
        self._update(turn.id, activity=activity)
        self._store.ring(Bell.DELIVERY, turn.address.reader)

    def reply_to(self, turn: Turn, message_id: int) -> None:
        """Have the reply answer a later message, which has joined the turn."""
        self._update(turn.id, reply_to=message_id)

    def distrust(self, turn: Turn) -> None:
        """Record that somebody other than the owner has prompted the turn."""
        self._update(turn.id, trust=Trust.OUTSIDE)

    def close(self, turn: Turn, state: TurnState, reply: str, prompt_id: str | None = None) -> None:
        ending = {"reply": reply, "prompt_id": prompt_id, "closed_at": self._now()}
        self._update(turn.id, state=state, draft=None, activity=None, **ending)

    def skip_hand_off(self) -> None:
        """Keep every turn so far out of the next conversation's hand-off."""
        if last := self.last():
            _CLEARED.of(self.session).set(self._store, last.id)

    def give_to_auto_memory(self, turn: Turn, run: int) -> None:
        self._update(turn.id, auto_memory_run=run)

    def take_from_auto_memory(self, run: int) -> None:
        self._store.run("UPDATE turns SET auto_memory_run = 0 WHERE auto_memory_run = ?", run)

    def prune(self, before: float) -> None:
        self._delete("closed_at < ?", before)


def _theirs() -> str:
    """Return the condition for a session's turns with whoever is being served."""
    return f"session = ? AND {SERVED.get().rows}"
