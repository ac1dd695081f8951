"""Calls Discord through discord.py, which keeps to its rates, and names the errors for the caller.

Answers stay plain JSON, so that a value new to discord.py cannot fail a message.
"""

import asyncio
import json
import logging
from collections.abc import Coroutine
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import aiohttp
import discord
from discord.http import Route

from brain import http_client
from brain.channels.discord.direct import BAD_TOKEN, CLOSED_CODES
from brain.channels.protocol import (
    BadToken,
    ChannelError,
    ChatClosed,
    NotSent,
    PerhapsSent,
    Refused,
    RetryAfter,
)
from brain.channels.routing import Json
from brain.errors import Translatable

LOGIN_SECONDS, CALL_SECONDS = 10, 30
# discord.py sits out a shorter pause by itself, and this is the least that it accepts.
LONGEST_PAUSE_SECONDS = 30
OPENING_TOO_FAST = 40003


class DiscordApi:
    def __init__(self, token: str, url: str) -> None:
        Route.BASE = url
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # We join no calls.
        logging.getLogger("discord.state").disabled = True  # It warns that it sees no servers.
        self.client = discord.Client(
            intents=discord.Intents(dm_messages=True),  # No server's messages are sent to us.
            proxy=http_client.own_proxy(url),
            max_ratelimit_timeout=LONGEST_PAUSE_SECONDS,
        )
        self.client.http.token = self._token = token
        self.application = ""  # Its id, once the gateway has told it.
        self._channels: dict[int, str] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> "DiscordApi":
        await self.client.__aenter__()
        # This opens the HTTP session. If Discord is down or refuses, the next call finds that too.
        with suppress(ChannelError, discord.LoginFailure):
            await self._finished(self.client.http.static_login(self._token), LOGIN_SECONDS)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.client.http.close()

    async def call(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        file: tuple[str, bytes] | None = None,
        query: Json | None = None,
        seconds: float = CALL_SECONDS,
        **ids: Any,
    ) -> Any:
        """Make a call and return its answer. `ids` fill the path's fields."""
        options: Json = {"params": query} if body is None else {"json": body}
        if file:
            fields = [{"name": "payload_json", "value": json.dumps(body)}]
            options = {
                "form": [*fields, {"name": "files[0]", "filename": file[0], "value": file[1]}]
            }
        request = self.client.http.request(Route(method, path, **ids), **options)
        return await self._finished(request, seconds)

    async def in_chat(
        self, user: int, method: str, path: str, body: object = None, **options: Any
    ) -> Any:
        """Make a call on a path inside the channel of a user's direct messages."""
        channel = await self.channel_of(user)
        return await self.call(
            method, "/channels/{channel_id}" + path, body, channel_id=channel, **options
        )

    async def channel_of(self, user: int) -> str:
        if user not in self._channels:
            try:
                opened = await self.call("POST", "/users/@me/channels", {"recipient_id": str(user)})
            except PerhapsSent as error:
                raise NotSent(str(error)) from None
            self._channels[user] = opened["id"]
        return self._channels[user]

    async def fetch(self, url: str, seconds: float) -> bytes:
        """Return a file from Discord's own store, which is not shown the token."""
        content: bytes = await self._finished(self.client.http.get_from_cdn(url), seconds)
        return content

    def start(self, call: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Begin a call that holds nothing up, and whose failure nobody needs to hear of."""
        task = asyncio.create_task(call)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            task.exception()

    async def _finished(self, call: Coroutine[Any, Any, Any], seconds: float) -> Any:
        try:
            # Cancelled in a pause for the global rate, discord.py would never make a call again.
            return await asyncio.wait_for(asyncio.shield(self.start(call)), seconds)
        except discord.RateLimited as error:
            raise RetryAfter(error.retry_after) from None
        except discord.HTTPException as error:
            raise _named(error) from None
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            raise NotSent(Translatable("Discord cannot be reached.")) from None
        except (aiohttp.ClientError, OSError, ValueError):
            raise PerhapsSent(Translatable("Discord gave no proper answer.")) from None


def _named(error: discord.HTTPException) -> ChannelError:
    if error.status == HTTPStatus.UNAUTHORIZED:
        return BadToken(BAD_TOKEN)
    if error.status == HTTPStatus.TOO_MANY_REQUESTS or error.code == OPENING_TOO_FAST:
        return RetryAfter(LONGEST_PAUSE_SECONDS)
    if error.status == HTTPStatus.GATEWAY_TIMEOUT:
        return PerhapsSent(Translatable("Discord gave no answer in time."))
    if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return NotSent(Translatable("Discord has a fault of its own."))
    if error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return Refused(Translatable("The file is too large for Discord."))
    return (ChatClosed if error.code in CLOSED_CODES else Refused)(error.text[:200])
