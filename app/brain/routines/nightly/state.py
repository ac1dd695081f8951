"""Keeps a pass's progress across restarts, and says when an extra pass is due."""

from pydantic import BaseModel

from brain.store import Bell, Store
from brain.store.facts import Fact
from brain.store.origin import Address
from brain.store.requests import Requests


class Mark(BaseModel, frozen=True, defer_build=True):
    """What to record once the agent has been through an item."""

    note: str
    entry: int | None = None
    revision: int = 0
    lines: tuple[str, ...] = ()  # Digests of text that was typed into the note.
    in_inbox: bool = False  # It is a note of the Inbox folder, and no daily note.

    @property
    def key(self) -> str:
        return f"{self.note} {self.entry or self.lines[0]}"


class Summary(BaseModel, frozen=True, defer_build=True):
    """What the agent wrote of one daily note, for the report."""

    note: str
    text: str
    is_outside: bool


class PassState(BaseModel):
    first_day: str | None = None  # No daily note before this is searched for typed text.
    changeset: str | None = None  # Of a pass that has not reported yet.
    askers: list[Address] = []
    run: int | None = None  # The batch that is with the agent, and its items.
    marks: list[Mark] = []
    reviewed: int = 0
    from_inbox: list[str] = []  # The notes of the Inbox folder that were filed.
    ends_day: bool = False  # That batch was told to write the summary.
    agent_entries: int = 0  # How many its daily note had before it.
    summaries: list[Summary] = []
    gists: dict[str, str] = {}  # What the agent said of the earlier batches of a day.
    cut_short: list[str] = []  # Notes that a batch changed before it failed.
    strikes: dict[str, int] = {}  # How often each item has been in a batch that failed.
    tries: int = 0
    retry_at: float | None = None


PASS_STATE = Fact[PassState | None]("nightly", None)
# When a pass last ended with no fault.
LAST_PASS = Fact[float | None]("nightly:done", None)


def postpone(store: Store) -> None:
    """Leave a pass that cannot start to `brain-jobs`, which starts it once the vault is back."""
    state = PASS_STATE.get(store) or PassState()
    PASS_STATE.set(store, state.model_copy(update={"retry_at": store.clock.now()}))


def wanted_at(store: Store) -> float | None:
    """Return when a pass is next due for /process, or after one that failed or crashed."""
    state = PASS_STATE.get(store) or PassState()
    due = 0 if Requests(store).waiting(Bell.NIGHTLY) else state.retry_at
    return None if due is None or store.has_listener(Bell.NIGHTLY) else due
