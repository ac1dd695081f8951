"""Retries at once all the work that is waiting after a failure."""

from brain.agent.chat.pause import PAUSE
from brain.capture.files import Files
from brain.schedule.runs import Runs
from brain.store import Bell, Store
from brain.store.entries import Entries
from brain.store.outbox import Outbox


def retry_all(store: Store) -> int:
    """Make everything that waits due now; return how many messages that is."""
    with store.transaction():
        Files(store).retry_all()
        Runs(store).retry_all()
        PAUSE.clear(store)
        store.ring(Bell.SESSION)
        return Entries(store).retry_all() + Outbox(store).retry_all()
