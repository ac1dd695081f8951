"""Nothing grows without bound. What is finished is kept for as long as it can be undone."""

from brain.store import Store

KEEP_DAYS = 90
_FINISHED = {
    "journal": "at < ?1",
    "outbox": "sent_at < ?1 OR (channel = 'terminal' AND due_at < ?1)",
    "requests": "done AND received_at < ?1",
    "runs": "state NOT IN ('waiting', 'running') AND due_at < ?1",
    "reviewed_lines": "at < ?1",
    "turns": "closed_at < ?1",
    "entries": "filed = revision AND received_at < ?1",
}


def prune(store: Store, now: float) -> None:
    for table, finished in _FINISHED.items():
        store.run(f"DELETE FROM {table} WHERE {finished}", now - KEEP_DAYS * 86400)
