"""The door: who may speak, and where each update goes."""

import asyncio
import json
import logging
from collections.abc import Callable, Collection
from contextlib import suppress

from brain.capture import intake
from brain.home import Home
from brain.telegram.api import Json, Telegram, TelegramError
from brain.telegram.reading import read_message

UPDATE_TYPES = ["message"]
SEEN = [{"type": "emoji", "emoji": "👀"}]
log = logging.getLogger(__name__)


def is_owner(sender: Json, chat: Json, allowed: Collection[int]) -> bool:
    """Only in their private chat: anywhere else, others would read the replies."""
    return sender.get("id") in allowed and chat.get("id") == sender["id"]


class Reception:
    def __init__(self, home: Home, telegram: Telegram, heard: Callable[[int], None]) -> None:
        """`heard` is told the chat of each new message."""
        self._home, self._telegram, self._heard = home, telegram, heard
        self._courtesies: set[asyncio.Task[None]] = set()
        self._lanes = asyncio.Semaphore(8)

    def receive(self, updates: list[Json]) -> None:
        """Store a batch whole, or raise."""
        with self._home.store.transaction():
            fresh = [update["message"] for update in updates if self._store(update)]
        for message in fresh:
            chat = message["chat"]["id"]
            self._heard(chat)
            self._courtesy(
                "setMessageReaction", chat_id=chat, message_id=message["message_id"], reaction=SEEN
            )

    def _store(self, update: Json) -> bool:
        raw = update.get("message", {})
        allowed = self._home.settings.allowed_user_ids
        if not is_owner(raw.get("from", {}), raw.get("chat", {}), allowed):
            log.info("ignored an update from user %s", raw.get("from", {}).get("id"))
            return False
        # A new bot numbers its messages from 1 again, so the date is part of the key.
        key = f"telegram:{raw['chat']['id']}:{raw['message_id']}:{raw['date']}"
        return intake.accept(self._home, key, read_message(raw), json.dumps(raw)) is not None

    def _courtesy(self, method: str, **parameters: object) -> None:
        """A call that holds nothing up and is not worth a retry."""

        async def call() -> None:
            async with self._lanes:
                with suppress(TelegramError):
                    await self._telegram.call(method, patience=10, **parameters)

        task = asyncio.create_task(call())
        self._courtesies.add(task)
        task.add_done_callback(self._courtesies.discard)
