"""Polls Telegram for updates, and confirms each only after it is on disk."""

import asyncio
import logging

from brain.alerts import Alerts
from brain.channels.protocol import BadToken, ChannelError, RetryAfter
from brain.channels.telegram.api import BotApi, Conflict
from brain.channels.telegram.lazy_aiogram import methods
from brain.channels.telegram.router import UPDATE_TYPES, Router
from brain.errors import SetupError
from brain.locales import Translator
from brain.store import retry

POLL_SECONDS = 25
CONFLICT = "telegram conflict"
log = logging.getLogger(__name__)


class Poller:
    def __init__(self, i18n: Translator, alerts: Alerts, api: BotApi, router: Router) -> None:
        self._i18n, self._alerts, self._api, self._router = i18n, alerts, api, router
        # Always taken from the last batch: after a quiet week Telegram may restart its numbering.
        self._offset: int | None = None
        self._failures = 0
        self.status = "listening"

    def is_listening(self) -> bool:
        return not self._failures

    async def step(self) -> None:
        poll = methods.GetUpdates(
            offset=self._offset, timeout=POLL_SECONDS, allowed_updates=UPDATE_TYPES
        )
        try:
            updates = await self._api.call(poll, POLL_SECONDS + 15)
        except BadToken as error:
            raise SetupError(str(error)) from None
        except ChannelError as error:
            await self._back_off(error)
            return
        self._failures, self.status = 0, "listening"
        if updates:
            self._router.receive(updates)
            self._offset = updates[-1]["update_id"] + 1
        else:
            self._offset = None
            self._alerts.clear(CONFLICT)

    async def _back_off(self, error: ChannelError) -> None:
        self._failures += 1
        self.status = str(error)
        log.warning("polling failed: %s", error)
        if isinstance(error, Conflict):
            text = self._i18n.gettext(
                "Another program, or a webhook, is taking this bot's messages, so some may not "
                "reach me. Stop it, or give me a token of my own."
            )
            self._alerts.report(CONFLICT, text)
        asked = error.seconds if isinstance(error, RetryAfter) else 0
        await asyncio.sleep(min(asked, 60) or retry.outage_delay(self._failures, longest=10))
