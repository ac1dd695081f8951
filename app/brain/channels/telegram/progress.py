"""Shows a turn's progress in Telegram.

Drafts show the reply as it grows, but on Android they take the Send button away. So they are used
only with TELEGRAM_DRAFTS.
"""

from typing import Any

from brain.channels.capabilities import ChannelName
from brain.channels.progress import TIMEOUT_SECONDS, Progress, Shown, StatusMessage, last_part
from brain.channels.protocol import Refused
from brain.channels.routing import Json
from brain.channels.telegram.api import BotApi
from brain.channels.telegram.lazy_aiogram import methods, types
from brain.channels.telegram.markup import NO_PREVIEW, keyboard
from brain.channels.telegram.topics import Topics
from brain.locales import Translator
from brain.store import Store
from brain.store.outbox import Buttons
from brain.store.turns import Turn
from brain.text.wikilinks import without_unfinished_link

# Telegram allows 40 drafts in 30 s, and shows each for 30 s.
DRAFT_GAP_SECONDS, DRAFT_SECONDS = 1, 20


class TelegramProgress(Progress):
    def __init__(self, store: Store, i18n: Translator, api: BotApi, *, drafts: bool) -> None:
        super().__init__(store, i18n, ChannelName.TELEGRAM)
        self._api, self._drafts = api, drafts
        self._refused_turn = 0  # The last one whose draft Telegram did not take.

    async def _show(self, turn: Turn, now: float) -> float:
        if not self._drafts or turn.id == self._refused_turn:
            return await super()._show(turn, now)
        shown, said = self._shown, without_unfinished_link(turn.draft or "")
        markdown = "\n\n".join(filter(None, [said, turn.activity]))
        due = max(shown.next_change, shown.next_renewal if markdown == shown.text else 0)
        if now < due:
            return due
        shown.text = markdown
        shown.next_change, shown.next_renewal = now + DRAFT_GAP_SECONDS, now + DRAFT_SECONDS
        text, styles = last_part(markdown)
        entities = [types.MessageEntity(**style) for style in styles]
        try:
            await self._call(
                methods.SendMessageDraft(
                    draft_id=turn.id, text=text, entities=entities, can_stop=True, **self._at(turn)
                )
            )
        except Refused:
            self._refused_turn, self._shown = turn.id, Shown(turn.id)
        return now

    async def _show_typing(self, turn: Turn) -> None:
        await self._call(methods.SendChatAction(action="typing", **self._at(turn)))

    async def _send(self, turn: Turn, text: str, buttons: Buttons) -> int:
        message = _content(text, buttons) | self._at(turn)
        sent = await self._call(methods.SendMessage(disable_notification=True, **message))
        return int(sent["message_id"])

    async def _edit(self, status: StatusMessage, text: str, buttons: Buttons) -> None:
        new = _content(text, buttons)
        await self._call(methods.EditMessageText(chat_id=status.chat, message_id=status.id, **new))

    async def _delete(self, status: StatusMessage) -> None:
        await self._call(methods.DeleteMessage(chat_id=status.chat, message_id=status.id))

    def _at(self, turn: Turn) -> Json:
        topic = Topics(self._store).of(turn.chat, turn.reply_to)
        return {"chat_id": turn.chat, "message_thread_id": topic}

    async def _call(self, method: methods.TelegramMethod[Any]) -> Any:
        return await self._api.call(method, TIMEOUT_SECONDS)


def _content(text: str, buttons: Buttons) -> Json:
    return {"text": text, "reply_markup": keyboard(buttons), "link_preview_options": NO_PREVIEW}
