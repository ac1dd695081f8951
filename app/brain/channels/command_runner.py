"""Carries out the commands and button presses that need no model."""

import asyncio

from brain import commands
from brain.channels.telegram.best_effort import BestEffort
from brain.channels.telegram.router import PRESS
from brain.home import Home
from brain.store import requests
from brain.store.origin import Channel
from brain.store.requests import Request


class CommandRunner:
    def __init__(self, home: Home, best_effort: BestEffort) -> None:
        self._home, self._best_effort = home, best_effort
        self._bell = home.bell(Channel.TELEGRAM)
        self._running: dict[int, asyncio.Task[None]] = {}

    async def step(self) -> None:
        """Side by side, so that a slow search does not hold up an Allow."""
        for request in requests.waiting(self._home.store, Channel.TELEGRAM):
            if request.id not in self._running:
                self._running[request.id] = asyncio.create_task(self._serve(request))
        await self._bell.wait()

    async def _serve(self, request: Request) -> None:
        try:
            reply = await asyncio.to_thread(commands.run_request, self._home, request)
        finally:
            del self._running[request.id]
        if request.key.startswith(PRESS):
            self._best_effort.answer_press(request.key.removeprefix(PRESS), reply.toast)
            if reply.spent:
                self._best_effort.remove_buttons(request.origin.chat, request.message_id)
