"""`brain-sync`: syncs soon after a change and on a timer, and watches for conflict copies."""

import logging
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from brain import alerts, settings
from brain.errors import BrainError
from brain.home import Home
from brain.memory.index.scan import Watch
from brain.store import outbox, retry
from brain.store.origin import Address
from brain.sync import service
from brain.text import code
from brain.units.runtime.logs import start_logging
from brain.units.runtime.notify import Notifier
from brain.vault.layout import SYNCTHING
from brain.vault.obsidian.settings import APP

# Changes come in bursts. A sync waits for a lull, but not for ever.
DEBOUNCE_SECONDS, MAX_WAIT_SECONDS = 2, 20
log = logging.getLogger(__name__)


def is_wanted(home: Home) -> bool:
    """Whether there is a remote, or a sign that another program syncs the vault."""
    signs = (home.vault.root / sign for sign in (SYNCTHING, ".git", APP))
    chosen = home.settings.vault_git_remote or home.vault.obsidian
    # A last outcome of a remote that is no longer set has to be cleared.
    return bool(chosen or home.store.recall(service.FACT) or any(map(Path.exists, signs)))


def main() -> None:
    home = Home.open(settings.load())
    start_logging("sync", home.settings.secrets)
    # As an exception, so that a running git is ended too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(KeyboardInterrupt):
        _Unit(home).run()


class _Unit:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._bell = home.bell(service.BELL)
        self._notifier = Notifier()
        self._status = "starting"
        self._fed_at = 0.0
        self._failures = 0
        self._watch: Watch | None = None
        # Without inotify, the timer alone finds the changes.
        with suppress(ImportError, OSError):
            self._watch = Watch(home.vault.root)

    def run(self) -> None:
        if not self._home.settings.vault_git_remote:
            self._home.store.remember(service.FACT, None)
            alerts.clear(self._home, service.FACT)
        self._notifier.ready(self._status)
        log.info("watching")
        while True:
            askers = self._take_askers()
            # First, so that the watch sees whatever changes during the sync.
            self._watch_afresh()
            answer = self._sync()
            service.report_copies(self._home)
            service.report_settings(self._home)
            for asker in askers:
                outbox.send(self._home.store, asker, answer)
            self._wait()

    def _sync(self) -> str:
        i18n = self._home.i18n
        if not self._home.settings.vault_git_remote:
            self._status = "watching for conflict copies"
            return i18n.gettext("There is no git remote. Set VAULT_GIT_REMOTE to sync.")
        try:
            service.sync(self._home, self._pulse)
        except BrainError as error:
            self._failures += 1
            self._status = "failing; `brain sync` says why"
            if self._failures == 1:
                log.warning("sync is %s", self._status)
            return i18n.gettext("Sync failed. {reason}", reason=code(str(error)))
        self._failures, self._status = 0, "in sync"
        return i18n.gettext("In sync.")

    def _wait(self) -> None:
        began, pause = time.monotonic(), self._home.settings.sync_seconds
        if self._failures:
            pause = min(retry.outage_delay(self._failures), pause)
        due = latest = began + pause
        while (now := time.monotonic()) < due and self._home.store.recall(service.ASKERS) is None:
            self._pulse()
            self._bell.block(time.time() + min(due - now, 1))
            if self._watch and self._watch.changed() != set():
                latest = min(latest, time.monotonic() + MAX_WAIT_SECONDS)
                due = min(latest, time.monotonic() + DEBOUNCE_SECONDS)

    def _watch_afresh(self) -> None:
        if self._watch:
            self._watch.changed()
            self._watch.scan()
            # Past the system's limit on watches, it would report a change at every look.
            if self._watch.due:
                self._watch = None

    def _take_askers(self) -> list[Address]:
        store = self._home.store
        with store.transaction():
            askers = store.recall(service.ASKERS, [])
            store.remember(service.ASKERS, None)
        return [Address.parse(*asker) for asker in askers]

    def _pulse(self) -> None:
        if time.monotonic() - self._fed_at > self._notifier.interval / 2:
            self._fed_at = time.monotonic()
            self._notifier.alive(self._status)
