"""Tells the admin of a vault that is away, unusable settings in it, and a replaced `state.db`."""

import asyncio
from pathlib import Path

from brain.alerts import Alerts
from brain.locales import Translator
from brain.store import Bell, Store
from brain.store.salvage import damaged_copies
from brain.text import code
from brain.vault import presence
from brain.vault.obsidian.faults import settings_faults
from brain.vault.obsidian.settings import settings_of

EVERY_SECONDS = 2
VAULT_FAULT = "vault"


def vault_away_text(i18n: Translator, root: Path) -> str:
    return i18n.gettext(
        "The vault is not at {path}. Messages are kept, and will be written when it is back.\n"
        "Mount it or move it back. To start afresh with what is there now, run `brain adopt`.",
        path=code(str(root)),
    )


def damage_text(i18n: Translator, copy: Path) -> str:
    return i18n.gettext(
        "state.db was damaged, and is set aside as {path}. Your notes are not affected, and what "
        "could be read of it is kept. Check /jobs. If reminders are missing, add them again or "
        "restore state.db from a backup. Then delete that file.",
        path=code(str(copy)),
    )


class Watch:
    def __init__(self, store: Store, root: Path, i18n: Translator, alerts: Alerts) -> None:
        self._store, self._root, self._i18n, self._alerts = store, root, i18n, alerts
        self._last_faults: list[str] | None = None

    async def step(self) -> None:
        # In a thread, since a network mount can hang, and reminders must go on.
        await asyncio.to_thread(self.look)
        await asyncio.sleep(EVERY_SECONDS)

    def look(self) -> None:
        store, alerts = self._store, self._alerts
        copies = damaged_copies(store.path)
        alerts.tell_once("damaged state", {c.name: damage_text(self._i18n, c) for c in copies})
        if presence.is_away(self._root, store):
            alerts.report(VAULT_FAULT, vault_away_text(self._i18n, self._root))
            return
        faults = settings_faults(settings_of(self._root), self._i18n)
        # Obsidian or a sync may be in the middle of writing a file, so a fault must be seen twice.
        if faults == self._last_faults:
            alerts.tell_once("obsidian settings", {fault: fault for fault in faults})
        self._last_faults = faults
        if alerts.faults(VAULT_FAULT):
            alerts.clear(VAULT_FAULT)
            store.ring(Bell.SESSION)
            store.ring(Bell.SCHEDULER)
