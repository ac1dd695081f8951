"""Drops finished rows once a day, so that `state.db` does not grow without bound."""

import asyncio

from brain.capture.spool import Spool
from brain.memory.upkeep.decisions import Decisions
from brain.routines.nightly.reviewed_lines import ReviewedLines
from brain.schedule.jobs import Jobs
from brain.schedule.runs import Runs
from brain.store import Store
from brain.store.entries import Entries
from brain.store.facts import Fact
from brain.store.outbox import Outbox
from brain.store.requests import Requests
from brain.store.table import KEEP_DAYS
from brain.store.turns import Turns
from brain.vault import presence
from brain.vault.authorship.marks import Marks
from brain.vault.journal import Journal
from brain.vault.layout import Vault

LOOK_SECONDS = 60
_LAST_DAY = Fact[str]("pruned", "")
# The time up to which the clock is believed. Each pruning moves it on by two days at most.
_BELIEVED = Fact[float | None]("pruned as of", None)
MAX_STEP_SECONDS = 2 * 86400
# What was marked at the last pruning. It stays once more: the index may not have seen a rename yet.
_MARKED = Fact[list[str]]("marked when pruned", [])


def prune(store: Store, vault: Vault) -> None:
    """Drop what is finished and old. The rows that belong to an entry or a turn go with it.

    A clock that leaps ahead makes nothing old: the days have to pass one by one.
    """
    Decisions(store).learn_from_undos()
    now = store.clock.now()
    if (believed := _BELIEVED.get(store) or Journal(store).oldest()) is None:
        return
    # Nor does a clock that is behind take us back, to crawl all the way forward again.
    _BELIEVED.set(store, max(believed, as_of := min(now, believed + MAX_STEP_SECONDS)))
    before = as_of - KEEP_DAYS * 86400
    # Outside text stays marked for as long as it stands, and only the vault shows whether it does.
    if not presence.is_away(vault.root, store):
        marks, jobs = Marks(store, vault), {str(job.id) for job in Jobs(store).soonest()}
        marked = (standing := marks.standing_paths()).union(_MARKED.get(store))
        Journal(store).prune(before, marked | jobs)
        marks.lineage.prune(before, marked)
        _MARKED.set(store, sorted(standing))
    for table in (Outbox, Requests, Runs, ReviewedLines, Turns, Entries, Spool):
        table(store).prune(before)


class Pruner:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._store, self._vault = store, vault

    async def step(self) -> None:
        await asyncio.sleep(LOOK_SECONDS)
        if _LAST_DAY.get(self._store) != (today := str(self._store.clock.today())):
            await asyncio.to_thread(prune, self._store, self._vault)
            _LAST_DAY.set(self._store, today)
