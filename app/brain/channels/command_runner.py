"""Carries out one channel's commands and button presses that need no model."""

import asyncio

from brain import commands
from brain.channels.protocol import Channel
from brain.home import Home
from brain.store import Bell
from brain.store.requests import Request, Requests


class CommandRunner:
    def __init__(self, home: Home, channel: Channel) -> None:
        self._home, self._channel = home, channel
        self._listener = home.store.listen(Bell.COMMANDS, channel.name)
        self._running: dict[int, asyncio.Task[None]] = {}

    async def step(self) -> None:
        """Start each waiting request. They run side by side, so a search holds up no Allow."""
        for request in Requests(self._home.store).waiting(Bell.COMMANDS, self._channel.name):
            if request.id not in self._running:
                self._running[request.id] = asyncio.create_task(self._serve(request))
        await self._listener.wait()

    async def _serve(self, request: Request) -> None:
        try:
            reply = await asyncio.to_thread(commands.run_request, self._home, request)
            if request.is_press:
                await self._channel.acknowledge(request, reply.toast)
                if reply.spent and request.message_id:
                    await self._channel.remove_buttons(request.chat, request.message_id)
        finally:
            del self._running[request.id]
