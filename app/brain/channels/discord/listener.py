"""Stores what the gateway tells and, at each new session, what it had no chance to tell.

Discord keeps no queue for a bot, but it keeps the chat. So each chat has a cursor, which moves in
the same commit as its messages, and history is read from there.
"""

import asyncio
import logging
from contextlib import suppress
from typing import NamedTuple

from discord.utils import time_snowflake

from brain.channels.capabilities import ChannelName
from brain.channels.discord import menu
from brain.channels.discord.api import DiscordApi
from brain.channels.discord.parse import edited_at, sender_of
from brain.channels.discord.router import Router
from brain.channels.protocol import ChannelError, Refused
from brain.channels.routing import Json
from brain.home import Home
from brain.store import retry
from brain.store.facts import Fact

PAGE = 100
# In a chat that was never read, unanswered messages up to this age are taken.
FIRST_READ_SECONDS = 24 * 3600
IDLE_SECONDS = 60
log = logging.getLogger(__name__)


class _Cursor(NamedTuple):
    message: int  # The newest id that was seen. Discord's ids grow with time.
    edited_at: float  # Of the newest edit that was seen.


_CURSOR = Fact[_Cursor | None]("discord:cursor:{}", None)  # By Discord's id for the chat.


class Listener:
    def __init__(
        self, home: Home, api: DiscordApi, events: asyncio.Queue[tuple[str, Json]], router: Router
    ) -> None:
        self._home, self._store, self._api = home, home.store, api
        self._events, self._router = events, router
        self._event: tuple[str, Json] | None = None  # It stays in hand until it is stored.
        # The users whose history is still to be read, each with whether that has begun.
        self._behind: dict[int, bool] = {}
        self._unreadable: set[int] = set()  # Those whose history Discord has refused.
        # Each message that history gave in this session, with the time of its last edit.
        self._read: dict[str, float] = {}
        self._failures = 0

    async def step(self) -> None:
        if self._behind:
            await self._catch_up(next(iter(self._behind)))
        elif self._event:
            self._take(*self._event)
            self._event = None
            await asyncio.sleep(0)
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(IDLE_SECONDS):
                    self._event = await self._events.get()

    def _take(self, name: str, raw: Json) -> None:
        if name == "READY":
            chats = self._home.owners.allowed
            self._behind = {c.chat: False for c in chats if c.channel is ChannelName.DISCORD}
            self._unreadable, self._read = set(), {}
            self._api.start(menu.register(self._api, self._home.i18n))
        elif name == "INTERACTION_CREATE":
            self._router.receive_interaction(raw)
        elif name != "RESUMED" and (user := sender_of(raw)):
            # An update with no edit in it tells of a pin, or of a link's preview.
            is_news = name == "MESSAGE_CREATE" or edited_at(raw)
            if is_news and edited_at(raw) > self._read.get(raw["id"], -1):
                self._store_all(user, raw["channel_id"], [raw])

    async def _catch_up(self, user: int) -> None:
        try:
            if await self._read_page(user):
                self._behind[user] = True
            else:
                del self._behind[user]
            self._failures = 0
        except Refused as error:
            log.warning("the history of user %s cannot be read: %s", user, error)
            self._unreadable.add(user)
            del self._behind[user]
        except ChannelError as error:
            self._failures += 1
            log.warning("history was not read: %s", error)
            await asyncio.sleep(retry.outage_delay(self._failures, longest=10))

    async def _read_page(self, user: int) -> bool:
        """Take one page of a chat's history; return whether more may follow."""
        channel = await self._api.channel_of(user)
        if not (cursor := _CURSOR.of(channel).get(self._store)):
            clock = self._store.clock
            ours = [int(raw["id"]) for raw in await self._page(user) if not sender_of(raw)]
            oldest = time_snowflake(clock.local(clock.now() - FIRST_READ_SECONDS))
            _CURSOR.of(channel).set(self._store, _Cursor(max([oldest, *ours]), clock.now()))
            return True
        if self._behind[user]:
            page = await self._page(user, after=cursor.message)
        else:
            # Discord cannot list edits, so they are looked for in the last page that we had.
            known = await self._page(user, before=cursor.message + 1)
            page = [raw for raw in known if edited_at(raw) > cursor.edited_at]
        self._store_all(user, channel, page)
        self._read |= {raw["id"]: edited_at(raw) for raw in page}
        return not self._behind[user] or len(page) == PAGE

    async def _page(self, user: int, **query: int) -> list[Json]:
        page = await self._api.in_chat(user, "GET", "/messages", query={"limit": PAGE, **query})
        return sorted(page, key=lambda raw: int(raw["id"]))

    def _store_all(self, user: int, channel: str, messages: list[Json]) -> None:
        """Store messages whole, or raise. Only then does the owner see that they have come."""
        fact = _CURSOR.of(channel)
        with self._store.transaction():
            new = [raw for raw in messages if sender_of(raw) and self._router.receive(user, raw)]
            # A stranger leaves no trace. Nor does a cursor pass what could not be read.
            old = fact.get(self._store)
            if messages and self._router.is_let_in(user) and not (old and user in self._unreadable):
                old = old or _Cursor(0, self._store.clock.now())
                newest = max(old.message, *(int(raw["id"]) for raw in messages))
                edit = max(old.edited_at, *map(edited_at, messages))
                fact.set(self._store, _Cursor(newest, edit))
        for raw in new:
            self._router.show_seen(raw)
