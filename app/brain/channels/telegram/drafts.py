"""Shows a turn's progress as a draft message with a Stop button."""

import time
from contextlib import suppress
from dataclasses import dataclass
from sqlite3 import Row

from brain.channels.telegram.api import Refused, RetryAfter, Telegram, TelegramError
from brain.channels.telegram.rendering import render
from brain.channels.telegram.splitting import Part
from brain.home import Home

# A quick reply needs no draft.
QUIET_SECONDS = 0.5
EVERY_SECONDS = 0.7
# Telegram shows a draft for 30 s, and "typing" for 5.
DRAFT_SECONDS, TYPING_SECONDS = 20, 4


@dataclass
class Drafts:
    home: Home
    telegram: Telegram
    _shown: tuple[int, str] | None = None
    _next_change: float = 0.0
    _next_repeat: float = 0.0

    async def refresh(self) -> float | None:
        """Show the running turn if that is due; return when to come back."""
        turn = self.home.store.row(
            "SELECT * FROM turns WHERE closed_at IS NULL AND session = 'chat'"
            " AND channel = 'telegram' AND reply_to IS NOT NULL"
        )
        if turn is None:
            return None
        text = "\n\n".join(filter(None, [turn["draft"], turn["activity"]]))
        if (turn["id"], text) == self._shown:
            due: float = max(self._next_change, self._next_repeat)
        else:
            due = max(self._next_change, turn["opened_at"] + QUIET_SECONDS)
        if due <= time.time():
            self._shown, self._next_change = (turn["id"], text), time.time() + EVERY_SECONDS
            await self._show(turn, text)
        return due

    async def _show(self, turn: Row, markdown: str) -> None:
        text, entities = (render(markdown[-12_000:]) or [Part("", [])])[-1]
        self._next_repeat = time.time() + DRAFT_SECONDS
        draft = {"draft_id": turn["id"], "text": text, "entities": entities, "can_stop": True}
        with suppress(TelegramError):
            try:
                await self.telegram.call(
                    "sendMessageDraft", chat_id=turn["chat"], timeout_seconds=3, **draft
                )
            except RetryAfter as error:
                self._next_change = time.time() + error.seconds
            except Refused:
                self._next_repeat = time.time() + TYPING_SECONDS
                await self.telegram.call(
                    "sendChatAction", chat_id=turn["chat"], action="typing", timeout_seconds=3
                )
