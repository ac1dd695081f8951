"""One Claude Code process: started, adopted after our own restart, typed into and stopped."""

import asyncio
import logging
import time
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress

from brain.agent import keystrokes
from brain.agent.brief import brief, persona
from brain.agent.launch import Endpoint, plan_launch
from brain.agent.pane.client import Pane, PaneError
from brain.home import Home

START_SECONDS = 40
SUBMIT_SECONDS = 20
# The chord is lost if it reaches Claude Code in the same read as the text.
SETTLE_SECONDS = 0.015
RESUBMIT_SECONDS = 0.25
AT_PROMPT = ("idle", "shell")
log = logging.getLogger(__name__)


class NotReady(PaneError):
    """Claude Code did not reach its prompt."""

    def __init__(self, screen: str) -> None:
        super().__init__("Claude Code did not start.")
        self.screen = screen


class Claude:
    def __init__(self, home: Home, name: str, endpoint: Endpoint) -> None:
        self.name = name
        self.pane = Pane(home.settings.pane_socket, name)
        self._home, self._store, self._endpoint = home, home.store, endpoint
        self._persona = persona()
        self._started = asyncio.Event()
        # Remembered, so that a restart of ours leaves the process and its conversation alone.
        self._running, self._conversation = f"{name}:running", f"{name}:conversation"

    def on_session_start(self) -> None:
        self._started.set()

    def on_prompt(self, conversation: str) -> None:
        """Only a conversation that has had a turn can be resumed."""
        if self._store.recall(self._conversation) != conversation:
            self._store.remember(self._conversation, conversation)

    def retire(self, *, forget: bool = False) -> None:
        """Have the next turn start a new process and, with `forget`, a new conversation."""
        self._store.remember(self._running, None)
        if forget:
            self._store.remember(self._conversation, None)

    async def make_ready(self) -> None:
        """Return once an up-to-date Claude Code waits at its prompt."""
        launch = plan_launch(self._home.settings, self.name, self._endpoint)
        fingerprint = launch.fingerprint + str(zlib.crc32(self._persona.encode()))
        if self._store.recall(self._running) == fingerprint and await self._at_prompt(5):
            return
        self.retire()
        launch.hand_over(self._persona + await asyncio.to_thread(brief, self._home, self.name))
        resumed = self._store.recall(self._conversation)
        which = ["--resume", resumed] if resumed else ["--session-id", str(uuid.uuid4())]
        log.info("%s Claude Code", "resuming" if resumed else "starting")
        await self.pane.stop()
        self._started.clear()
        await self.pane.start(launch.command + which, launch.env, self._home.vault.root, launch.key)
        if await self._at_prompt(START_SECONDS, also=self._started.is_set):
            self._store.remember(self._running, fingerprint)
        elif resumed:
            self.retire(forget=True)
            await self.make_ready()
        else:
            raise NotReady(await self.pane.screen())

    async def type(self, prompt: str, accepted: asyncio.Event) -> None:
        """Paste once, then press submit until the hook says that the prompt was taken."""
        await self.pane.paste(keystrokes.frames(prompt))
        await asyncio.sleep(SETTLE_SECONDS)
        deadline = time.monotonic() + SUBMIT_SECONDS
        while not accepted.is_set():
            if time.monotonic() > deadline:
                raise PaneError("Claude Code did not take the prompt.")
            await self.pane.press(*keystrokes.SUBMIT)
            with suppress(TimeoutError):
                await asyncio.wait_for(accepted.wait(), RESUBMIT_SECONDS)

    async def _at_prompt(self, seconds: float, also: Callable[[], bool] = lambda: True) -> bool:
        started = time.monotonic()
        while (status := await self.pane.status()) != "dead":
            if status in AT_PROMPT and also():
                return True
            if (waited := time.monotonic() - started) > seconds:
                break
            await asyncio.sleep(0.003 + waited / 20)
        return False
