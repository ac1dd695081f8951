"""A turn: one prompt and all that follows from it. A session has at most one open."""

import time
from dataclasses import dataclass
from enum import StrEnum

from brain.store import Store
from brain.store.origin import Address, Trust
from brain.vault.journal import turn_changeset


class State(StrEnum):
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
    state: State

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
        trust, state = Trust(row["trust"]), State(row["state"])
        return Turn(row["id"], Address.of(row), row["reply_to"], trust, row["prompt"], state)

    def open(self, prompt: str, origin: Address, trust: Trust, reply_to: int | None = None) -> Turn:
        turn = self._store.insert(
            "turns",
            session=self._session,
            **origin._asdict(),
            reply_to=reply_to,
            trust=trust,
            prompt=prompt,
            state=State.TYPED,
            opened_at=time.time(),
        )
        return Turn(turn, origin, reply_to, trust, prompt, State.TYPED)

    def mark_running(self, turn: Turn) -> None:
        self._store.update("turns", turn.id, state=State.RUNNING)

    def distrust(self, turn: Turn) -> None:
        """Trust only ever falls."""
        self._store.update("turns", turn.id, trust=Trust.OUTSIDE)

    def close(self, turn: Turn, state: State, reply: str, prompt_id: str | None = None) -> None:
        self._store.update(
            "turns", turn.id, state=state, reply=reply, prompt_id=prompt_id, closed_at=time.time()
        )

    def has_closed(self, prompt_id: str | None) -> bool:
        return self._store.row("SELECT 1 FROM turns WHERE prompt_id = ?", prompt_id) is not None

    def last_origin(self) -> Address | None:
        row = self._store.row(
            "SELECT * FROM turns WHERE session = ? ORDER BY id DESC LIMIT 1", self._session
        )
        return Address.of(row) if row else None
