"""Answers presses and slash commands. Discord waits 3 s for that, so their outcome comes later."""

import asyncio
from typing import Any

from brain.channels.discord import markup
from brain.channels.discord.api import DiscordApi
from brain.channels.discord.direct import QUIET, SUPPRESS_EMBEDS
from brain.channels.routing import Json
from brain.text import clipped

MESSAGE, DEFERRED_UPDATE = 4, 6  # Kinds of answer.
EPHEMERAL = 1 << 6
MAX_CHARS = 900


class Interactions:
    def __init__(self, api: DiscordApi) -> None:
        self._api = api
        # For each press that awaits its outcome: its first answer, and the token for the next.
        self._deferred: dict[str, tuple[asyncio.Task[Any], str]] = {}

    def echo(self, raw: Json, text: str) -> None:
        """Answer a slash command with its own words, which the chat would not show otherwise."""
        self._answer(raw, {"type": MESSAGE, "data": _plain(text, markup.SILENT)})

    def defer(self, raw: Json, key: str | None) -> None:
        """End a button's spinner. With a `key`, `show_outcome` is to follow."""
        answer = self._answer(raw, {"type": DEFERRED_UPDATE})
        if key:
            self._deferred[key] = (answer, raw["token"])

    def show_outcome(self, key: str, toast: str) -> None:
        """Show a line that only lasts until the owner dismisses it, or reloads the app."""
        if (deferred := self._deferred.pop(key, None)) and toast:
            self._api.start(self._follow_up(*deferred, toast))

    async def _follow_up(self, answer: asyncio.Task[Any], token: str, toast: str) -> None:
        await answer
        ids: Json = {"webhook_id": self._api.application, "webhook_token": token}
        path = "/webhooks/{webhook_id}/{webhook_token}"
        await self._api.call("POST", path, _plain(toast, EPHEMERAL), **ids)

    def _answer(self, raw: Json, body: Json) -> asyncio.Task[Any]:
        ids = {"webhook_id": raw["id"], "webhook_token": raw["token"]}
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        return self._api.start(self._api.call("POST", path, body, **ids))


def _plain(text: str, flag: int) -> Json:
    content = markup.escaped(clipped(text, MAX_CHARS))
    return QUIET | {"content": content, "flags": SUPPRESS_EMBEDS | flag}
