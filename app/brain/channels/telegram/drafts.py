"""Shows a turn's progress as a draft message with a Stop button."""

from contextlib import suppress
from dataclasses import dataclass

from brain.capabilities import ChannelName
from brain.channels.protocol import ChannelError, Refused, RetryAfter
from brain.channels.telegram.api import BotApi
from brain.channels.telegram.lazy_aiogram import methods, types
from brain.channels.telegram.rendering import render
from brain.channels.telegram.splitting import Part
from brain.store import Store
from brain.store.turns import Turn, Turns

# A quick reply needs no draft.
QUIET_SECONDS = 0.5
EVERY_SECONDS = 0.7
# Telegram shows a draft for 30 s, and "typing" for 5.
DRAFT_SECONDS, TYPING_SECONDS = 20, 4
TIMEOUT_SECONDS = 3


@dataclass
class Drafts:
    store: Store
    api: BotApi
    _shown: tuple[int, str] | None = None
    _next_change: float = 0.0
    _next_repeat: float = 0.0

    async def refresh(self) -> float | None:
        """Show the running turn if that is due; return when to come back."""
        turn, now = Turns(self.store).current(), self.store.clock.now()
        if turn is None or turn.channel is not ChannelName.TELEGRAM or turn.reply_to is None:
            return None
        text = "\n\n".join(filter(None, [turn.draft, turn.activity]))
        if (turn.id, text) == self._shown:
            due = max(self._next_change, self._next_repeat)
        else:
            due = max(self._next_change, turn.opened_at + QUIET_SECONDS)
        if due <= now:
            self._shown, self._next_change = (turn.id, text), now + EVERY_SECONDS
            with suppress(ChannelError):
                await self._show(turn, text, now)
        return due

    async def _show(self, turn: Turn, markdown: str, now: float) -> None:
        text, styles = (render(markdown[-12_000:]) or [Part("", [])])[-1]
        entities = [types.MessageEntity(**style) for style in styles]
        draft = methods.SendMessageDraft(
            chat_id=turn.chat, draft_id=turn.id, text=text, entities=entities, can_stop=True
        )
        self._next_repeat = now + DRAFT_SECONDS
        try:
            await self.api.call(draft, TIMEOUT_SECONDS)
        except RetryAfter as error:
            self._next_change = now + error.seconds
        except Refused:
            self._next_repeat = now + TYPING_SECONDS
            typing = methods.SendChatAction(chat_id=turn.chat, action="typing")
            await self.api.call(typing, TIMEOUT_SECONDS)
