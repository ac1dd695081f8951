"""A turn: one prompt and all that follows from it. A session has at most one open."""

import time
from dataclasses import dataclass
from enum import StrEnum
from sqlite3 import Row

from brain.store import Store
from brain.store.changesets import turn_changeset
from brain.store.origin import Address, Trust

CHAT = "chat"


class TurnState(StrEnum):
    TYPED = "typed"
    RUNNING = "running"
    ANSWERED = "answered"
    STOPPED = "stopped"
    FAILED = "failed"


class Cause(StrEnum):
    """Why a turn failed, by what should happen next."""

    LOGGED_OUT = "logged out"  # Everything waits for the owner.
    LIMITED = "limited"  # Everything waits for the limit to reset.
    SERVICE = "service"  # The model's service failed; try again.
    NO_MODEL = "no such model"
    REJECTED = "rejected"  # Something in the conversation may be at fault; start a new one.
    CRASHED = "crashed"  # Claude Code died or hung; resume it.

    @classmethod
    def of(cls, error: str) -> "Cause":
        """From the `error` of a StopFailure hook."""
        return {
            "authentication_failed": cls.LOGGED_OUT,
            "oauth_org_not_allowed": cls.LOGGED_OUT,
            "billing_error": cls.LIMITED,
            "rate_limit": cls.LIMITED,
            "model_not_found": cls.NO_MODEL,
            "server_error": cls.SERVICE,
            "overloaded": cls.SERVICE,
        }.get(error, cls.REJECTED)


@dataclass(frozen=True)
class Turn:
    id: int
    origin: Address
    reply_to: int | None
    trust: Trust
    prompt: str
    state: TurnState

    @property
    def changeset(self) -> str:
        return turn_changeset(self.id)


class Turns:
    def __init__(self, store: Store, session: str) -> None:
        self._store, self._session = store, session

    def current(self) -> Turn | None:
        row = self._store.row(
            "SELECT * FROM turns WHERE session = ? AND closed_at IS NULL", self._session
        )
        if row is None:
            return None
        trust, state = Trust(row["trust"]), TurnState(row["state"])
        return Turn(row["id"], Address.of(row), row["reply_to"], trust, row["prompt"], state)

    def open(self, prompt: str, origin: Address, trust: Trust, reply_to: int | None = None) -> Turn:
        turn = self._store.insert(
            "turns",
            session=self._session,
            **origin._asdict(),
            reply_to=reply_to,
            trust=trust,
            prompt=prompt,
            state=TurnState.TYPED,
            opened_at=time.time(),
        )
        return Turn(turn, origin, reply_to, trust, prompt, TurnState.TYPED)

    def is_open(self, turn: Turn) -> bool:
        return self._store.get("turns", turn.id)["closed_at"] is None

    def owner_words(self, turn: Turn) -> str:
        """What the owner themselves wrote for this turn, however far its trust has fallen since."""
        rows = self._store.rows(
            "SELECT told.text FROM turn_entries told JOIN entries ON id = entry_id"
            " WHERE turn_id = ? AND trust = ?",
            turn.id,
            Trust.OWNER,
        )
        # A reply quotes what it answers, and the links in that are not the owner's.
        lines = (line for row in rows for line in row["text"].splitlines())
        return "\n".join(line for line in lines if not line.startswith(">"))

    def mark_running(self, turn: Turn) -> None:
        conversation = self._store.recall(f"{self._session}:conversation")
        self._store.update("turns", turn.id, state=TurnState.RUNNING, conversation=conversation)

    def distrust(self, turn: Turn) -> None:
        """Trust only ever falls."""
        self._store.update("turns", turn.id, trust=Trust.OUTSIDE)

    def close(self, turn: Turn, state: TurnState, reply: str, prompt_id: str | None = None) -> None:
        ending = {"reply": reply, "prompt_id": prompt_id, "closed_at": time.time()}
        self._store.update("turns", turn.id, state=state, draft=None, activity=None, **ending)

    def has_closed(self, prompt_id: str | None) -> bool:
        return self._store.row("SELECT 1 FROM turns WHERE prompt_id = ?", prompt_id) is not None

    def last_origin(self) -> Address | None:
        return Address.of(row) if (row := self._last()) else None

    def last_closed(self) -> float:
        return (row["closed_at"] or time.time()) if (row := self._last()) else 0

    def hand_off(self, count: int) -> list[Row]:
        """The latest prompts and replies, oldest first. Outside content is left out."""
        return self._store.rows(
            "SELECT prompt, reply FROM turns WHERE session = ? AND state = ? AND trust = ?"
            " AND id > ? ORDER BY id DESC LIMIT ?",
            *(self._session, TurnState.ANSWERED, Trust.OWNER),
            *(self._store.recall(f"{self._session}:cleared", 0), count),
        )[::-1]

    def skip_hand_off(self) -> None:
        """The owner wants a clean slate, so no turn so far is handed to the next session."""
        if row := self._last():
            self._store.remember(f"{self._session}:cleared", row["id"])

    def _last(self) -> Row | None:
        return self._store.row(
            "SELECT * FROM turns WHERE session = ? ORDER BY id DESC LIMIT 1", self._session
        )
