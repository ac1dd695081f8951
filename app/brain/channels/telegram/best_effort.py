"""Calls that hold nothing up and are not worth a retry."""

import asyncio
from contextlib import suppress

from brain import commands
from brain.channels.telegram.api import Telegram, TelegramError
from brain.locales import LANGUAGES, Translator

SEEN = [{"type": "emoji", "emoji": "👀"}]


class BestEffort:
    def __init__(self, telegram: Telegram) -> None:
        self._telegram = telegram
        self._tasks: set[asyncio.Task[None]] = set()
        self._lanes = asyncio.Semaphore(8)

    def react(self, chat: int, message_id: int) -> None:
        self._call("setMessageReaction", chat_id=chat, message_id=message_id, reaction=SEEN)

    def answer_press(self, query_id: str, text: str) -> None:
        self._call("answerCallbackQuery", callback_query_id=query_id, text=text[:200])

    def remove_buttons(self, chat: int, message_id: int | None) -> None:
        self._call("editMessageReplyMarkup", chat_id=chat, message_id=message_id)

    def register_menu(self, i18n: Translator) -> None:
        """Telegram picks the menu by the client's language, unless BRAIN_LANG has chosen one."""
        for code in (None, *LANGUAGES):
            menu = commands.menu(i18n.for_client(code or "en"))
            lines = [{"command": name, "description": text} for name, text in menu.items()]
            self._call("setMyCommands", commands=lines, language_code=code)

    def _call(self, method: str, **parameters: object) -> None:
        async def call() -> None:
            async with self._lanes:
                with suppress(TelegramError):
                    await self._telegram.call(method, timeout_seconds=10, **parameters)

        task = asyncio.create_task(call())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
