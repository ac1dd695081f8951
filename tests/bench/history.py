"""Gives a running install a past: copies of its latest filed message, spread over a year."""

MESSAGES, YEAR = 365 * 50, 365 * 86400
AGO = f"(n * {YEAR / MESSAGES})"
# For each table, the columns in which a copy differs. Copies take the ids below the real ones.
COPIES = {
    "entries": {
        "id": "-n",
        "sent_at": f"sent_at - {AGO}",
        "received_at": f"received_at - {AGO}",
        "note": f"'daily/' || date(sent_at - {AGO}, 'unixepoch') || '.md'",
        "reviewed": "revision",
    },
    "inbox": {"id": "-n", "entry_id": "-n", "key": "'past:' || n", "message_id": "-n"},
    "turns": {
        "id": "-n",
        "prompt_id": "'past:' || n",
        "conversation": "'past:' || (n / 50)",
        "auto_memory_run": "1",
        "opened_at": f"opened_at - {AGO}",
        "closed_at": f"closed_at - {AGO}",
    },
    "turn_entries": {"turn_id": "-n", "entry_id": "-n"},
    "outbox": {"id": "-n", "turn_id": "-n", "message_id": "-n", "sent_at": f"sent_at - {AGO}"},
    "journal": {
        "id": "-n",
        "changeset": "'turn:' || -n",
        "path": "'past/' || (n % 2000) || '.md'",
        "before": "randomblob(1500)",
        "after": "randomblob(1700)",
        "at": f"at - {AGO}",
    },
}


def add_a_year(brain):
    """More than an install ever holds, since it prunes after 90 days. Returns the file's MB."""
    for table, changed in COPIES.items():
        columns = [row[1] for row in brain.query(f"PRAGMA table_info({table})")]
        brain.query(
            f"INSERT INTO {table} WITH RECURSIVE past(n) AS"
            f" (SELECT 1 UNION ALL SELECT n + 1 FROM past WHERE n < {MESSAGES})"
            f" SELECT {', '.join(changed.get(name, name) for name in columns)}"
            f" FROM past, (SELECT * FROM {table} ORDER BY rowid DESC LIMIT 1)"
        )
    brain.query("PRAGMA wal_checkpoint(TRUNCATE)")
    return (brain.runtime / "state.db").stat().st_size / 1e6
