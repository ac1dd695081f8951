"""Telegram as a `Channel`: turns a row of the outbox into calls of the Bot API."""

import os
from pathlib import Path
from typing import Any

from brain import bot_api
from brain.channels.capabilities import ChannelName
from brain.channels.protocol import ChatClosed, Refused
from brain.channels.rendering import parts_of
from brain.channels.routing import Json
from brain.channels.splitting import Part
from brain.channels.telegram.api import BotApi
from brain.channels.telegram.best_effort import BestEffort
from brain.channels.telegram.lazy_aiogram import methods, types
from brain.channels.telegram.markup import NO_PREVIEW, keyboard
from brain.channels.telegram.progress import TelegramProgress
from brain.channels.telegram.router import PRESS
from brain.channels.telegram.topics import Topics
from brain.locales import Translator
from brain.settings import Settings
from brain.store import Store
from brain.store.outbox import Outgoing
from brain.store.requests import Request
from brain.store.turns import Turns
from brain.vault.names import safe_name

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png"}
MAX_PHOTO_BYTES = 10 * 2**20
SEND_SECONDS, UPLOAD_SECONDS = 30, 60
Method = methods.TelegramMethod[Any]


class TelegramChannel:
    name = ChannelName.TELEGRAM

    def __init__(
        self,
        settings: Settings,
        store: Store,
        i18n: Translator,
        api: BotApi,
        best_effort: BestEffort,
    ) -> None:
        self._i18n, self._api, self._best_effort = i18n, api, best_effort
        self._root, self._turns, self._topics = settings.vault_path, Turns(store), Topics(store)
        self._progress = TelegramProgress(store, i18n, api, drafts=settings.telegram_drafts)

    def serves(self, chat: int) -> bool:
        return True

    def count_parts(self, message: Outgoing) -> int:
        return len(parts_of(message))

    async def send(self, message: Outgoing, part: int) -> int:
        topic = self._topic(message)
        try:
            return await self._send(message, part, topic)
        except Refused as error:
            if bot_api.is_closed(str(error)):
                name = (await self._api.call(methods.GetMe()))["username"]
                raise ChatClosed(bot_api.press_start(name)) from None
            if topic is None:
                raise
        return await self._send(message, part, None)  # The topic may have been deleted.

    def _topic(self, message: Outgoing) -> int | None:
        """Return the topic of what a message answers or, for a notice, that of the open turn."""
        about = message.reply_to
        if not about and (turn := self._turns.current()) and turn.address == message.address:
            about = turn.reply_to
        return self._topics.of(message.chat, about)

    async def _send(self, message: Outgoing, part: int, topic: int | None) -> int:
        parts, mark = parts_of(message), ""
        if message.unconfirmed:
            mark = "\n\n" + self._i18n.gettext("(You may have had this message already.)")
        common: Json = {"chat_id": message.chat, "message_thread_id": topic}
        if message.reply_to and part == 0:
            common["reply_parameters"] = types.ReplyParameters(
                message_id=message.reply_to, allow_sending_without_reply=True
            )
        if part == len(parts) - 1:
            common["reply_markup"] = keyboard(message.buttons)
        if message.file:
            forms = self._file_forms(self._root / message.file, parts[part].text + mark, common)
            return await self._first_accepted(forms, UPLOAD_SECONDS)
        forms = _text_forms(parts[part], mark, common)
        if message.replaces and part == 0:
            forms.insert(0, _edit(message, parts[0], common.get("reply_markup")))
        return await self._first_accepted(forms, SEND_SECONDS)

    async def remove_buttons(self, chat: int, message_id: int) -> None:
        self._best_effort.start(methods.EditMessageReplyMarkup(chat_id=chat, message_id=message_id))

    async def acknowledge(self, press: Request, toast: str) -> None:
        self._best_effort.answer_press(press.key.removeprefix(PRESS), toast)

    async def download(self, source: str) -> bytes:
        return await self._api.download(source)

    async def show_progress(self) -> float | None:
        return await self._progress.refresh()

    def _file_forms(self, file: Path, caption: str, common: Json) -> list[Method]:
        if not (os.path.isfile(file) and os.access(file, os.R_OK)):
            text = self._i18n.gettext("I cannot send {name}: the file is gone.", name=file.name)
            return [methods.SendMessage(text=text, **common)]
        # aiogram puts the name into a header as it is.
        upload = types.FSInputFile(file, safe_name(file.name))
        forms: list[Method] = [methods.SendDocument(document=upload, caption=caption, **common)]
        if file.suffix.lower() in PHOTO_SUFFIXES and file.stat().st_size <= MAX_PHOTO_BYTES:
            forms.insert(0, methods.SendPhoto(photo=upload, caption=caption, **common))
        return forms

    async def _first_accepted(self, forms: list[Method], seconds: float) -> int:
        """Try each form in turn, each plainer than the last; return the id of the message."""
        form, *plainer = forms
        try:
            return int((await self._api.call(form, seconds))["message_id"])
        except Refused as error:
            if isinstance(form, methods.EditMessageText) and "is not modified" in str(error):
                return form.message_id or 0
            if not plainer:
                raise
            return await self._first_accepted(plainer, seconds)


def _text_forms(part: Part, mark: str, common: Json) -> list[Method]:
    common = common | {"link_preview_options": NO_PREVIEW}
    plain = methods.SendMessage(text=part.unformatted() + mark, **common)
    if not part.entities:
        return [plain]
    entities = [types.MessageEntity(**entity) for entity in part.entities]
    return [methods.SendMessage(text=part.text + mark, entities=entities, **common), plain]


def _edit(message: Outgoing, part: Part, buttons: types.InlineKeyboardMarkup | None) -> Method:
    return methods.EditMessageText(
        chat_id=message.chat,
        message_id=message.replaces,
        text=part.text,
        entities=[types.MessageEntity(**entity) for entity in part.entities],
        link_preview_options=NO_PREVIEW,
        reply_markup=buttons,
    )
