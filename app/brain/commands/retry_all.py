"""Work that waits after a failure."""

import time

from brain.agent.chat.backlog import PAUSE
from brain.store import Store

_WAITING = {
    "entries": "filed < revision",
    "files": "step IS NOT NULL",
    "outbox": "sent_at IS NULL AND channel = 'telegram'",
    "runs": "state = 'waiting'",
}


def retry_all(store: Store) -> int:
    """Make everything that waits due now; return how many messages that is."""
    with store.transaction():
        counts = {
            table: store.run(f"UPDATE {table} SET due_at = ? WHERE {waits}", time.time())
            for table, waits in _WAITING.items()
        }
        store.remember(PAUSE, None)
        for bell in ("scribe", "files", "session", "outbox", "jobs"):
            store.ring(bell)
    return counts["entries"] + counts["outbox"]
