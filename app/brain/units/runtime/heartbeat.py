"""A dead host cannot report its own death, so a live one keeps calling an outside monitor."""

import asyncio
import logging
from collections.abc import Callable

import httpx

from brain.home import Home
from brain.store import bell

EVERY_SECONDS = 60
log = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self, home: Home, url: str, listening: Callable[[], bool]) -> None:
        self._session, self._url, self._listening = (
            home.store.socket_dir / "session",
            url,
            listening,
        )

    async def step(self) -> None:
        if not (self._listening() and bell.ring(self._session)):
            await asyncio.sleep(2)
            return
        try:
            (await asyncio.to_thread(httpx.get, self._url, timeout=20)).raise_for_status()
        except httpx.HTTPError as error:
            log.warning("the heartbeat was not delivered (%s)", type(error).__name__)
        await asyncio.sleep(EVERY_SECONDS)
