"""Takes over a turn that was open when our last process died.

A call may have made its change by then, while the model saw only a broken connection.
"""

from contextlib import suppress

from brain.agent.prompts.turn import CONTEXT_MAX_CHARS, already_done
from brain.schedule.describe import JobText
from brain.store import Store
from brain.store.turns import Turn
from brain.text import shorten
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT, Journal
from brain.vault.layout import Vault
from brain.vault.writer import Writer

RESTARTED = "The tools restarted in this turn, so a call that lost its connection may have run."


class Takeover:
    def __init__(self, store: Store, vault: Vault, job_text: JobText) -> None:
        self._store, self._vault, self._job_text = store, vault, job_text
        self._turn_id: int | None = None

    def begin(self, turn: Turn) -> None:
        """Have the journal learn whether the turn's last change was made. Taking the lock does."""
        with suppress(VaultError), Writer(self._vault, self._store, turn.changeset, AGENT).lock():
            pass
        self._turn_id = turn.id

    def notice(self, turn: Turn) -> list[str]:
        """Return what the model must be told with the turn's next results, and only once."""
        if self._turn_id != turn.id:
            return []
        self._turn_id = None
        latest_first = reversed(Journal(self._store).changes(turn.changeset))
        done = already_done(self._job_text, latest_first, may_quote=lambda _: bool(turn.outside))
        return [shorten(f"{RESTARTED} {line}", CONTEXT_MAX_CHARS) for line in done]
