"""Telegram's `Bot`, for short-lived processes that must work with its unit dead."""

from brain import bot_api, bots
from brain.settings import Settings

MAX_CHARS = 4000


class Bot(bots.Bot):
    def __init__(self, settings: Settings, token: str) -> None:
        self._settings = settings

    def check(self) -> str:
        return f"@{bot_api.call(self._settings, 'getMe')['username']}"

    def send(self, chat: int, text: str) -> None:
        bot_api.call(self._settings, "sendMessage", chat_id=chat, text=text[:MAX_CHARS])

    def invitation(self, code: str) -> str:
        return bot_api.start_link(self._settings, code)
