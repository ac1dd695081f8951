"""`brain-sync`: syncs the vault with its git remote, and reports conflict copies."""

import signal
import sys
from contextlib import suppress

from brain import settings
from brain.home import Home
from brain.sync.loop import SyncLoop
from brain.units.runtime.logs import start_logging
from brain.units.runtime.notify import Notifier


def main() -> None:
    home = Home.open(settings.load())
    start_logging("sync", home.settings.secrets)
    # Turn SIGTERM into an exception, so that a running git is ended too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    notifier = Notifier()
    loop = SyncLoop(
        home.settings, home.store, home.i18n, home.sync, home.receipts.send, notifier.alive_if_due
    )
    notifier.ready("starting")
    with suppress(KeyboardInterrupt):
        loop.run()
