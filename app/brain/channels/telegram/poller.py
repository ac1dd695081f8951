"""Our own polling loop: an update is confirmed only after it is on disk."""

import asyncio
import logging

from brain import alerts
from brain.channels.telegram.api import BadToken, Conflict, RetryAfter, Telegram, TelegramError
from brain.channels.telegram.router import UPDATE_TYPES, Router
from brain.errors import SetupError
from brain.home import Home
from brain.store import retry

POLL_SECONDS = 25
CONFLICT = "telegram conflict"
log = logging.getLogger(__name__)


class Poller:
    def __init__(self, home: Home, telegram: Telegram, router: Router) -> None:
        self._home, self._telegram, self._router = home, telegram, router
        # Always taken from the last batch: after a quiet week Telegram may restart its numbering.
        self._offset: int | None = None
        self._failures = 0
        self.status = "listening"

    def is_listening(self) -> bool:
        return not self._failures

    async def step(self) -> None:
        try:
            updates = await self._telegram.call(
                "getUpdates",
                offset=self._offset,
                timeout=POLL_SECONDS,
                allowed_updates=UPDATE_TYPES,
                timeout_seconds=POLL_SECONDS + 15,
            )
        except BadToken as error:
            raise SetupError(str(error)) from None
        except TelegramError as error:
            await self._back_off(error)
            return
        self._failures, self.status = 0, "listening"
        if updates:
            self._router.receive(updates)
            self._offset = updates[-1]["update_id"] + 1
        else:
            self._offset = None
            alerts.clear(self._home, CONFLICT)

    async def _back_off(self, error: TelegramError) -> None:
        self._failures += 1
        self.status = str(error)
        log.warning("polling failed: %s", error)
        if isinstance(error, Conflict):
            text = self._home.i18n.gettext(
                "Another program, or a webhook, is taking this bot's messages, so some may not "
                "reach me. Stop it, or give me a token of my own."
            )
            alerts.report(self._home, CONFLICT, text)
        asked = error.seconds if isinstance(error, RetryAfter) else 0
        await asyncio.sleep(min(asked, 60) or retry.outage_delay(self._failures, longest=10))
