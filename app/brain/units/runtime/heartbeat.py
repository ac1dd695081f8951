"""Keeps calling an outside monitor, since a dead host cannot report its own death."""

import asyncio
import logging
from collections.abc import Callable

import httpx

from brain import http_client
from brain.store import Bell, Store

EVERY_SECONDS = 60
log = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self, store: Store, url: str, listening: Callable[[], bool]) -> None:
        self._store, self._url, self._listening = store, url, listening

    async def step(self) -> None:
        if not (self._listening() and self._store.has_listener(Bell.SESSION)):
            await asyncio.sleep(2)
            return
        try:
            async with http_client.async_client(20) as client:
                (await client.get(self._url)).raise_for_status()
        except httpx.HTTPError as error:
            log.warning("the heartbeat was not delivered (%s)", type(error).__name__)
        await asyncio.sleep(EVERY_SECONDS)
