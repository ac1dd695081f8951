"""Keeps the WebSocket on which Discord tells what happens, and queues its events in order.

discord.py's own loop runs handlers side by side, waits up to 17 minutes after an outage, and fails
if the very first connection does. So we drive its socket ourselves.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial

import aiohttp
import discord
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from yarl import URL

from brain.channels.discord.api import DiscordApi
from brain.channels.discord.direct import BAD_TOKEN
from brain.channels.protocol import BadToken, ChannelError, NotSent, RetryAfter
from brain.channels.routing import Json
from brain.errors import SetupError, Translatable
from brain.store import retry

EVENTS = ("READY", "RESUMED", "MESSAGE_CREATE", "MESSAGE_UPDATE", "INTERACTION_CREATE")
# Codes for closing. The first ends the session, and after the second it can be resumed.
GOODBYE, BE_RIGHT_BACK, AUTHENTICATION_FAILED = 1000, 4000, 4004
CONNECT_SECONDS, CLOSE_SECONDS = 30, 2
# Discord revokes the token of a bot that begins more than 1,000 sessions in a day.
SPARE_SESSIONS = 10
# After this many failures in a row, the address for resuming may be what is wrong.
MAX_RESUMES = 3
log = logging.getLogger(__name__)


class Gateway:
    def __init__(self, api: DiscordApi) -> None:
        self._api = api
        self.events = asyncio.Queue[tuple[str, Json]]()
        # In place of discord.py's own parsers, which fill caches that we do not use.
        api.client._connection.parsers = {name: partial(self._hear, name) for name in EVENTS}
        self._socket: DiscordWebSocket | None = None
        self._broken: DiscordWebSocket | None = None  # The one whose session may be resumed.
        self._failures, self.status = 0, "connecting"

    def is_listening(self) -> bool:
        return self.status == "listening"

    async def step(self) -> None:
        try:
            if self._socket is None:
                self._socket = await asyncio.wait_for(self._connect(), CONNECT_SECONDS)
            await self._socket.poll_event()
        except BadToken as error:
            raise SetupError(str(error)) from None
        except ReconnectWebSocket as request:
            # Discord asks for this now and then, so the first try needs no pause.
            await self._drop("reconnecting", may_resume=request.resume, at_once=request.resume)
        except discord.ConnectionClosed as error:
            if error.code == AUTHENTICATION_FAILED:
                raise SetupError(BAD_TOKEN) from None
            await self._drop(f"Discord closed the connection ({error.code}).", may_resume=False)
        except ChannelError as error:
            await self._drop(str(error))
            await asyncio.sleep(min(error.seconds, 60) if isinstance(error, RetryAfter) else 0)
        except (aiohttp.ClientError, OSError, ValueError):
            await self._drop("Discord cannot be reached.")

    async def close(self, code: int = GOODBYE) -> None:
        socket, self._socket = self._socket, None
        if socket:
            with suppress(aiohttp.ClientError, OSError):
                await asyncio.wait_for(socket.close(code), CLOSE_SECONDS)

    async def _connect(self) -> DiscordWebSocket:
        connect = partial(DiscordWebSocket.from_client, self._api.client, initial=True)
        if (old := self._broken) and old.session_id and self._failures <= MAX_RESUMES:
            return await connect(
                gateway=old.gateway, session=old.session_id, sequence=old.sequence, resume=True
            )
        gateway = await self._api.call("GET", "/gateway/bot")
        if gateway["session_start_limit"]["remaining"] <= SPARE_SESSIONS:
            raise NotSent(Translatable("Discord allows no more connections today."))
        return await connect(gateway=URL(gateway["url"]))

    def _hear(self, name: str, data: Json) -> None:
        if name == "READY":
            self._api.application = data["application"]["id"]
        if name in ("READY", "RESUMED"):
            self._failures, self.status = 0, "listening"
        self.events.put_nowait((name, data))

    async def _drop(self, reason: str, may_resume: bool = True, at_once: bool = False) -> None:
        self._broken = (self._socket or self._broken) if may_resume else None
        self._failures, self.status = self._failures + 1, reason
        await self.close(BE_RIGHT_BACK)
        if self._failures > 1 or not at_once:
            log.warning("not listening: %s", reason)
            await asyncio.sleep(retry.outage_delay(self._failures, longest=10))
