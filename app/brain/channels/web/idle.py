"""Tells when the web app has gone unused for long enough to end."""

import asyncio
import time
from collections.abc import Callable

from starlette.types import ASGIApp, Receive, Scope, Send

IDLE_SECONDS = 600


class Idle:
    """Wraps the app, and counts the requests that are under way."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._open, self._used_at = app, 0, time.monotonic()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_request = scope["type"] == "http"
        self._open += is_request
        try:
            await self._app(scope, receive, send)
        finally:
            self._open -= is_request
            self._used_at = time.monotonic()

    async def wait(self, has_work: Callable[[], bool]) -> None:
        while True:
            left = self._used_at + IDLE_SECONDS - time.monotonic()
            if left <= 0 and not self._open and not has_work():
                return
            await asyncio.sleep(max(left, 5))
