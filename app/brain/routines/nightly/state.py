"""What outlives a pass's process, and when another is wanted besides the one on the timer."""

from typing import Self

from pydantic import BaseModel

from brain.store import Store, bell, requests
from brain.store.origin import Address

# The handler of /process, and the bell that a running pass holds.
NIGHTLY = "nightly"
# When a pass last ended with no fault.
LAST_PASS = "nightly:done"


class Mark(BaseModel, frozen=True):
    """What to record once the agent has been through an item."""

    note: str
    entry: int | None = None
    revision: int = 0
    lines: tuple[str, ...] = ()  # Digests of text that was typed into the note.

    @property
    def key(self) -> str:
        return f"{self.note} {self.entry or self.lines[0]}"


class PassState(BaseModel):
    first_day: str | None = None  # No daily note before this is searched for typed text.
    changeset: str | None = None  # Of a pass that has not reported yet.
    askers: list[Address] = []
    run: int | None = None  # The batch that is with the agent, and its items.
    marks: list[Mark] = []
    reviewed: int = 0
    gists: dict[str, str] = {}  # What the agent said of the earlier batches of a day.
    cut_short: list[str] = []  # Notes that a batch changed before it failed.
    strikes: dict[str, int] = {}  # How often each item has been in a batch that failed.
    tries: int = 0
    retry_at: float | None = None
    told_of_failure: bool = False

    @classmethod
    def of(cls, store: Store) -> Self:
        return cls.model_validate(store.recall(NIGHTLY, {}))

    def save(self, store: Store) -> None:
        store.remember(NIGHTLY, self.model_dump(mode="json"))


def wanted_at(store: Store) -> float | None:
    """When a pass is next due for /process, or after one that failed or crashed."""
    due = 0 if requests.waiting(store, NIGHTLY) else PassState.of(store).retry_at
    return None if due is None or is_running(store) else due


def is_running(store: Store) -> bool:
    return bell.ring(store.socket_dir / NIGHTLY)
