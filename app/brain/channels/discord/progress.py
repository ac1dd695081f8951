"""Shows a turn's progress in Discord."""

from functools import partial

from brain.channels.capabilities import ChannelName
from brain.channels.discord import markup
from brain.channels.discord.api import DiscordApi
from brain.channels.discord.direct import QUIET, SUPPRESS_EMBEDS
from brain.channels.progress import TIMEOUT_SECONDS, Progress, StatusMessage
from brain.channels.routing import Json
from brain.locales import Translator
from brain.store import Store
from brain.store.outbox import Buttons
from brain.store.turns import Turn


class DiscordProgress(Progress):
    def __init__(self, store: Store, i18n: Translator, api: DiscordApi) -> None:
        super().__init__(store, i18n, ChannelName.DISCORD)
        self._call = partial(api.in_chat, seconds=TIMEOUT_SECONDS)

    async def _show_typing(self, turn: Turn) -> None:
        await self._call(turn.chat, "POST", "/typing")

    async def _send(self, turn: Turn, text: str, buttons: Buttons) -> int:
        once = {"nonce": f"{turn.id}:{turn.opened_at:.0f}", "enforce_nonce": True}
        message = _content(text, buttons) | once | {"flags": SUPPRESS_EMBEDS | markup.SILENT}
        return int((await self._call(turn.chat, "POST", "/messages", message))["id"])

    async def _edit(self, status: StatusMessage, text: str, buttons: Buttons) -> None:
        new = _content(text, buttons)
        await self._call(status.chat, "PATCH", "/messages/{id}", new, id=status.id)

    async def _delete(self, status: StatusMessage) -> None:
        await self._call(status.chat, "DELETE", "/messages/{id}", id=status.id)


def _content(text: str, buttons: Buttons) -> Json:
    content = markup.escaped(text[-markup.MAX_UNITS // 2 :])
    return QUIET | {"content": content, "components": markup.keyboards(buttons)[0]}
