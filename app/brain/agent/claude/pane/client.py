"""Calls the pane driver. The agent could forge its answers, so they stay mere text."""

import asyncio
import json
from collections.abc import Iterable
from pathlib import Path

from brain.errors import BrainError, Translatable

TIMEOUT_SECONDS = 20


class PaneError(BrainError):
    """The driver or tmux did not do it. Both are restarted, so it is worth another try."""


class Pane:
    def __init__(self, driver_socket: Path, name: str) -> None:
        self._socket, self._name = driver_socket, name

    async def start(self, command: list[str], env: dict[str, str], cwd: Path, key: str) -> None:
        await self._ask("start", command=command, env=env, cwd=str(cwd), key=key)

    async def stop(self) -> None:
        await self._ask("stop")

    async def status(self) -> str:
        return await self._ask("status")

    async def paste(self, text: str) -> None:
        await self._ask("paste", text=text)

    async def press(self, *keys: str) -> None:
        await self._ask("press", keys=keys)

    async def screen(self) -> str:
        return await self._ask("screen")

    async def connections(self, servers: Iterable[str]) -> dict[str, str]:
        """Return why each server failed, or "" if it works. One still connecting is left out."""
        logged = json.loads(await self._ask("connections"))
        folders = {name: name.replace("_", "-") for name in servers}  # As its logs spell a name.
        return {name: str(logged[folder]) for name, folder in folders.items() if folder in logged}

    async def limit_reset(self, conversation: str) -> int:
        return int(await self._ask("limit_reset", conversation=conversation))

    async def thinking(self, conversation: str) -> str:
        return await self._ask("thinking", conversation=conversation)

    async def tokens(self, conversations: list[str]) -> str:
        return await self._ask("tokens", conversations=conversations)

    async def rewind(self, conversation: str, prompt_id: str) -> None:
        await self._ask("rewind", conversation=conversation, prompt_id=prompt_id)

    async def read_only_tools(self, config: Path, server: str) -> set[str]:
        """Return the tools of a server in this MCP configuration that say that they only read."""
        answer = await self._ask("read_only_tools", config=str(config), server=server)
        return set(map(str, json.loads(answer)))

    async def _ask(self, verb: str, **arguments: object) -> str:
        request = json.dumps({"verb": verb, "name": self._name, **arguments})
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                reader, writer = await asyncio.open_unix_connection(self._socket, limit=2**20)
                try:
                    writer.write(request.encode() + b"\n")
                    reply = json.loads(await reader.readline())
                finally:
                    writer.close()
        except (OSError, ValueError) as error:
            raise PaneError(Translatable("The pane driver does not answer.")) from error
        if "error" in reply:
            raise PaneError(Translatable("tmux failed: {reason}", reason=reply["error"]))
        return str(reply["result"])
