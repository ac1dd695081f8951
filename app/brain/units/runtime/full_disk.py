"""Tells the admin of a full disk. Their bot does so directly, since the outbox needs room too."""

import asyncio
import time
from contextlib import suppress

from brain import bots
from brain.channels.capabilities import ChannelName
from brain.errors import BrainError
from brain.locales import Translator
from brain.owners import Owners
from brain.settings import Settings
from brain.store import Store

EVERY_SECONDS, REPEAT_SECONDS = 3, 4 * 3600


class FullDiskAlert:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        i18n: Translator,
        owners: Owners,
        channel: ChannelName,
    ) -> None:
        self._settings, self._store, self._i18n, self._owners = settings, store, i18n, owners
        self._channel, self._not_before = channel, 0.0

    async def step(self) -> None:
        await asyncio.sleep(EVERY_SECONDS)
        if not self._store.is_disk_full() or time.monotonic() < self._not_before:
            return
        if (admin := self._owners.admin).channel is self._channel:
            with suppress(BrainError):
                bot = bots.bot(self._settings, admin.channel)
                await asyncio.to_thread(bot.send, admin.chat, self._text())
                self._not_before = time.monotonic() + REPEAT_SECONDS

    def _text(self) -> str:
        if self._channel is ChannelName.TELEGRAM:
            return self._i18n.gettext(
                "The disk is full. Free some space soon: Telegram keeps your messages for 24 hours."
            )
        return self._i18n.gettext("The disk is full. Your messages wait until you free some space.")
