"""The `touches` table: real use of notes, by reading, editing or citing. Upkeep is not use."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Row
from typing import NamedTuple

from brain.memory import decay
from brain.memory.decay import Tier
from brain.store import Store
from brain.vault.layout import Vault
from brain.vault.schema import Schema

# Uses this close together count as one, as when a turn reads a note, edits it and cites it.
SAME_USE_SECONDS = 600
# What `ranks` needs to know of a note.
COLUMNS = "path, type, core, accesses, dated, modified"


class Rank(NamedTuple):
    relevance: float
    tier: Tier


def touch(store: Store, paths: Iterable[str], now: float) -> None:
    for path in paths:
        store.run(
            "INSERT INTO touches VALUES (?, 1, ?) ON CONFLICT DO UPDATE"
            " SET count = count + 1, at = excluded.at WHERE excluded.at > at + ? OR count = 0",
            path,
            now,
            SAME_USE_SECONDS,
        )


def most_used(store: Store, count: int) -> list[str]:
    rows = store.rows("SELECT path FROM touches WHERE count ORDER BY count DESC LIMIT ?", count)
    return [path for (path,) in rows]


def keep_last_use(store: Store, note: Row) -> None:
    """Save when a note was last used, before upkeep rewrites it and the file's time is lost."""
    if not note["dated"]:
        start_from(store, note["path"], 0, note["modified"])


def start_from(store: Store, path: str, count: int, at: float) -> None:
    """Set a note's count of uses and the time of its last, unless it has some already."""
    store.run("INSERT OR IGNORE INTO touches VALUES (?, ?, ?)", path, count, at)


def copy_usage(store: Store, path: str, new_path: str) -> None:
    """Pass a note's history to its new name. The old name keeps it too, in case of an undo."""
    store.run(
        "INSERT INTO touches SELECT ?, count, at FROM touches WHERE path = ? ON CONFLICT DO UPDATE"
        " SET count = max(count, excluded.count), at = max(at, excluded.at)",
        new_path,
        path,
    )


def ranks(store: Store, vault: Vault, notes: Sequence[Row], now: float) -> dict[str, Rank]:
    """Return each note's relevance and tier.

    Its last use is the later of the one recorded here and the date in its properties. Only if it
    has neither does its file's time count.
    """
    schema = Schema.readable(vault)
    rows = store.rows(
        "SELECT * FROM touches WHERE path IN (SELECT value FROM json_each(?))",
        json.dumps([note["path"] for note in notes]),
    )
    used = {path: (count, at) for path, count, at in rows}
    half_lives = {kind: schema.half_life(kind) for kind in {note["type"] for note in notes}}

    def rank(note: Row) -> Rank:
        if note["core"]:
            return Rank(1.0, Tier.CORE)
        count, at = used.get(note["path"], (0, 0))
        idle = (now - (max(at, note["dated"] or 0) or note["modified"])) / decay.DAY
        relevance = decay.relevance(idle, half_lives[note["type"]], count + note["accesses"])
        return Rank(relevance, decay.tier(relevance))

    return {note["path"]: rank(note) for note in notes}
