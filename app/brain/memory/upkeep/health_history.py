"""The `health` table: the vault's last score of each day."""

from brain.store import Store

HISTORY_DAYS = 90


def record_score(store: Store, score: float) -> dict[str, float]:
    """Keep today's score, and return the score of each recent day, oldest first."""
    store.run(
        "INSERT INTO health VALUES (?, ?)"
        " ON CONFLICT DO UPDATE SET score = excluded.score WHERE score != excluded.score",
        *(store.clock.today().isoformat(), score),
    )
    return scores(store)


def scores(store: Store) -> dict[str, float]:
    rows = store.rows("SELECT day, score FROM health ORDER BY day DESC LIMIT ?", HISTORY_DAYS)
    return {day: score for day, score in reversed(rows)}  # noqa: C416
