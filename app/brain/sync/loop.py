"""Syncs soon after a change and on a timer, and watches for conflict copies."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from brain.errors import BrainError
from brain.locales import Translator
from brain.memory.index.scan import Watch
from brain.settings import Settings
from brain.store import Bell, Store, retry
from brain.store.origin import Address
from brain.sync.questions import Question
from brain.sync.service import Sync
from brain.sync.status import ASKERS, STATUS
from brain.text import code
from brain.vault import presence
from brain.vault.layout import SYNCTHING
from brain.vault.obsidian.settings import APP

# Changes come in bursts. A sync waits for a pause in them, but not for ever.
DEBOUNCE_SECONDS, MAX_WAIT_SECONDS = 2, 20

log = logging.getLogger(__name__)


def is_sync_wanted(settings: Settings, store: Store) -> bool:
    """Return whether there is a remote, or a sign that another program syncs the vault."""
    signs = (settings.vault_path / sign for sign in (SYNCTHING, ".git", APP))
    chosen = settings.vault_git_remote or settings.obsidian_transport == "rest"
    # The status of a remote that is no longer set has to be cleared.
    return bool(chosen or STATUS.get(store) or any(map(Path.exists, signs)))


class SyncLoop:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        i18n: Translator,
        sync: Sync,
        reply: Callable[[Address, str, str], None],
        alive: Callable[[str], None],
    ) -> None:
        """Start watching. `reply` sends a text and a receipt; `alive` often gets a status line."""
        self._settings, self._store, self._i18n = settings, store, i18n
        self._sync, self._reply, self._alive = sync, reply, alive
        self._listener = store.listen(Bell.SYNC)
        self._status = "starting"
        self._failures = 0
        self._watch: Watch | None = None
        # Without inotify, the timer alone finds the changes.
        with suppress(ImportError, OSError):
            self._watch = Watch(settings.vault_path)
        if not settings.vault_git_remote:
            sync.forget_remote()

    def run(self) -> None:
        log.info("watching")
        while True:
            while presence.is_away(self._settings.vault_path, self._store, may_be_empty=True):
                self._alive("waiting for the vault")
                self._listener.block(1)
            askers = self._take_askers()
            # First, so that the watch sees whatever changes during the sync.
            self._reset_watch()
            self._sync_once(askers)
            self._sync.report_copies()
            self._sync.report_settings()
            self._wait()

    def _sync_once(self, askers: list[Address]) -> None:
        """Sync, and tell each chat that asked for it how that went."""
        i18n, changeset, open_question = self._i18n, "", self._sync.question
        if not self._settings.vault_git_remote:
            self._status = "watching for conflict copies"
            text = i18n.gettext("There is no git remote. Set VAULT_GIT_REMOTE to sync.")
        else:
            try:
                result = self._sync.run(lambda: self._alive(self._status), is_asked=bool(askers))
            except Question as question:
                self._failures, self._status = 0, "waiting for an answer; `brain sync` asks"
                self._sync.ask_again(question, askers, is_new=question.name != open_question)
                return
            except BrainError as error:
                self._failures += 1
                self._status = "failing; `brain sync` says why"
                if self._failures == 1:
                    log.warning("sync is %s", self._status)
                text = i18n.gettext("Sync failed. {reason}", reason=code(i18n.translate(error)))
            else:
                self._failures, self._status = 0, "in sync"
                text, changeset = i18n.gettext("In sync."), result.changeset
        for asker in askers:
            self._reply(asker, text, changeset)

    def _wait(self) -> None:
        began, pause = time.monotonic(), self._settings.sync_seconds
        if self._failures:
            pause = min(retry.outage_delay(self._failures), pause)
        due = latest = began + pause
        while (now := time.monotonic()) < due and not ASKERS.get(self._store):
            self._alive(self._status)
            self._listener.block(min(due - now, 1))
            if self._watch and self._watch.changed() != set():
                latest = min(latest, time.monotonic() + MAX_WAIT_SECONDS)
                due = min(latest, time.monotonic() + DEBOUNCE_SECONDS)

    def _reset_watch(self) -> None:
        if self._watch:
            self._watch.changed()
            self._watch.scan()
            # Past the system's limit on watches, it would report a change at every look.
            if self._watch.due:
                self._watch = None

    def _take_askers(self) -> list[Address]:
        with self._store.transaction():
            askers = ASKERS.get(self._store)
            ASKERS.clear(self._store)
        return askers
