"""Makes the calls that hold nothing up and are not worth a retry."""

import asyncio
from contextlib import suppress
from typing import Any

from brain import commands
from brain.channels.protocol import ChannelError
from brain.channels.routing import SEEN
from brain.channels.telegram.api import BotApi
from brain.channels.telegram.lazy_aiogram import methods, types
from brain.locales import LANGUAGES, Translator

TOAST_MAX_CHARS = 200
TIMEOUT_SECONDS, CONCURRENCY = 10, 8


class BestEffort:
    def __init__(self, api: BotApi) -> None:
        self._api = api
        self._tasks: set[asyncio.Task[None]] = set()
        self._slots = asyncio.Semaphore(CONCURRENCY)

    def react(self, chat: int, message_id: int) -> None:
        seen = types.ReactionTypeEmoji(emoji=SEEN)
        self.start(methods.SetMessageReaction(chat_id=chat, message_id=message_id, reaction=[seen]))

    def answer_press(self, query: str, toast: str = "") -> None:
        """End the spinner that a pressed button shows."""
        text = toast[:TOAST_MAX_CHARS]
        self.start(methods.AnswerCallbackQuery(callback_query_id=query, text=text))

    def register_menu(self, i18n: Translator) -> None:
        """Set the menu of commands. Telegram picks one by the language of the owner's client."""
        for code in (None, *LANGUAGES):
            menu = commands.menu(i18n.for_client(code or "en")).items()
            lines = [types.BotCommand(command=name, description=text) for name, text in menu]
            self.start(methods.SetMyCommands(commands=lines, language_code=code))

    def start(self, method: methods.TelegramMethod[Any]) -> None:
        async def call() -> None:
            async with self._slots:
                with suppress(ChannelError):
                    await self._api.call(method, TIMEOUT_SECONDS)

        task = asyncio.create_task(call())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
