"""Tells the admin of a full disk. The bot does so directly, since the outbox needs room too."""

import asyncio
import time
from contextlib import suppress

from brain.errors import BrainError
from brain.locales import Translator
from brain.owners import Owners
from brain.settings import Settings
from brain.store import Store

EVERY_SECONDS, REPEAT_SECONDS = 3, 4 * 3600


class FullDiskAlert:
    def __init__(self, settings: Settings, store: Store, i18n: Translator, owners: Owners) -> None:
        self._settings, self._store, self._i18n, self._owners = settings, store, i18n, owners
        self._not_before = 0.0

    async def step(self) -> None:
        await asyncio.sleep(EVERY_SECONDS)
        if self._store.is_disk_full() and time.monotonic() >= self._not_before:
            from brain import bot_api  # It brings a second HTTP client.

            text = self._i18n.gettext(
                "The disk is full. Free some space soon: Telegram keeps your messages for 24 hours."
            )
            message = {"chat_id": self._owners.admin.chat, "text": text}
            with suppress(BrainError):
                await asyncio.to_thread(bot_api.call, self._settings, "sendMessage", **message)
                self._not_before = time.monotonic() + REPEAT_SECONDS
