"""Discord as a `Channel`: turns a row of the outbox into calls of its API."""

import asyncio
import hashlib
from contextlib import suppress
from pathlib import Path

from brain.channels.capabilities import CAPABILITIES, ChannelName
from brain.channels.discord import files, markup
from brain.channels.discord.api import DiscordApi
from brain.channels.discord.direct import QUIET, how_to_open
from brain.channels.discord.interactions import Interactions
from brain.channels.discord.progress import DiscordProgress
from brain.channels.protocol import ChatClosed, Refused
from brain.channels.rendering import parts_of
from brain.channels.routing import Json
from brain.errors import Translatable
from brain.locales import Translator
from brain.store import Store
from brain.store.outbox import Outgoing
from brain.store.requests import Request
from brain.vault.names import safe_name

UPLOAD_SECONDS = 90
NONCE_BYTES = 12


class DiscordChannel:
    name = ChannelName.DISCORD

    def __init__(
        self,
        vault: Path,
        store: Store,
        i18n: Translator,
        api: DiscordApi,
        interactions: Interactions,
    ) -> None:
        self._root, self._i18n, self._api, self._interactions = vault, i18n, api, interactions
        self._progress = DiscordProgress(store, i18n, api)
        self._rendered: tuple[int, list[Json]] = (0, [])  # Each part of a long reply asks again.

    def serves(self, chat: int) -> bool:
        return True

    def count_parts(self, message: Outgoing) -> int:
        return len(self._parts(message))

    async def send(self, message: Outgoing, part: int) -> int:
        try:
            return int((await self._send(message, part))["id"])
        except ChatClosed:
            raise ChatClosed(how_to_open(self._api.application)) from None

    async def remove_buttons(self, chat: int, message_id: int) -> None:
        new: Json = QUIET | {"components": []}
        self._api.start(self._api.in_chat(chat, "PATCH", "/messages/{id}", new, id=message_id))

    async def acknowledge(self, press: Request, toast: str) -> None:
        self._interactions.show_outcome(press.key, toast)

    async def download(self, source: str) -> bytes:
        return await files.download(self._api, source)

    async def show_progress(self) -> float | None:
        return await self._progress.refresh()

    async def _send(self, message: Outgoing, part: int) -> Json:
        body, options = QUIET | self._parts(message)[part], Json()
        if message.replaces and part == 0 and not message.file:
            with suppress(Refused):  # The owner cannot see it any more.
                return await self._call(
                    message, "PATCH", "/messages/{id}", body, id=message.replaces
                )
        # For some minutes Discord answers a repeat with the first message, and shows no second.
        words = f"{message.chat} {message.id} {part} {message.text}".encode()
        body["nonce"] = hashlib.blake2s(words, digest_size=NONCE_BYTES).hexdigest()
        body["enforce_nonce"] = True
        if message.reply_to and part == 0:
            answered = {"message_id": str(message.reply_to), "fail_if_not_exists": False}
            body["message_reference"] = answered
        if message.file and part == 0:
            file = self._root / message.file
            try:
                upload = (safe_name(file.name), await asyncio.to_thread(_content_of, file))
                options = {"file": upload, "seconds": UPLOAD_SECONDS}
                body["attachments"] = [{"id": 0, "filename": upload[0]}]
            except OSError:
                gone = self._i18n.gettext("I cannot send {name}: the file is gone.", name=file.name)
                body["content"] = markup.escaped(gone)
        if message.unconfirmed:
            body["content"] += "\n\n" + self._i18n.gettext(
                "(You may have had this message already.)"
            )
        return await self._call(message, "POST", "/messages", body, **options)

    async def _call(
        self, message: Outgoing, method: str, path: str, body: Json, **options: object
    ) -> Json:
        sent: Json = await self._api.in_chat(message.chat, method, path, body, **options)
        return sent

    def _parts(self, message: Outgoing) -> list[Json]:
        """Return each message's text and buttons. Buttons that have no room follow the text."""
        if self._rendered[0] != message.id:
            parts = parts_of(message, markup.PLAIN_UNITS)
            texts = [text for part in parts for text in markup.contents(part)]
            first, *further = markup.keyboards(message.buttons)
            bodies: list[Json] = [{"content": text, "components": []} for text in texts]
            if bodies:
                bodies[-1]["components"] = first
                bodies += ({"content": "…", "components": each} for each in further)
            self._rendered = (message.id, bodies)
        return self._rendered[1]


def _content_of(file: Path) -> bytes:
    if file.stat().st_size > (CAPABILITIES[ChannelName.DISCORD].max_upload_mb or 0) << 20:
        raise Refused(Translatable("The file is too large for Discord."))
    return file.read_bytes()
