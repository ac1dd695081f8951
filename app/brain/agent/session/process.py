"""Starts one Claude Code, or adopts it after our own restart; types into it and stops it."""

import asyncio
import logging
import re
import time
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress

from brain.agent.claude import keystrokes
from brain.agent.claude.extensions import MCP_CONFIG, Extensions
from brain.agent.claude.launch import PLUGIN, Endpoint, context_environment, plan_launch
from brain.agent.claude.liveness import AT_PROMPT
from brain.agent.claude.pane.client import Pane, PaneError
from brain.agent.claude.persona import persona
from brain.agent.models import ollama
from brain.agent.models.choice import ModelChoice
from brain.agent.models.providers import Model, route_of
from brain.agent.prompts.related_notes import REFRESH_MAX_BYTES
from brain.agent.prompts.system import brief, household
from brain.alerts import Alerts
from brain.errors import BrainError, Translatable
from brain.locales import Translator
from brain.memory.index.database import Index
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.turns import CONVERSATION, Turns
from brain.text import code

START_SECONDS = 30
RETURN_SECONDS = 10
# The owner's MCP servers may hold up the first turn this long, and are watched for this long.
CONNECT_WAIT_SECONDS, CONNECT_SECONDS = 10, 45
SUBMIT_SECONDS = 20
# The chord is lost if it reaches Claude Code in the same read as the text.
SETTLE_SECONDS = 0.01
RESUBMIT_SECONDS = 0.25
# For each session, the fingerprint of its process. With it, our own restart leaves that running.
_RUNNING = Fact[str | None]("{}:running", None)
# The conversation and the prompt from which it is to be cut, once its process has ended.
_REWIND = Fact[tuple[str, str] | None]("{}:rewind", None)
# The briefs of the latest conversations. Another brief would spoil the provider's cache, and the
# signatures of the model's earlier thinking.
_BRIEFS = Fact[dict[str, str]]("{}:briefs", {}, personal=True)
KEPT_BRIEFS = 3
# A conversation that outlasts its cache: the owner has asked for it, or it has read their code.
_KEPT = Fact[str | None]("{}:kept", None, personal=True)
LOGIN_WARNING = re.compile(r"Your login expires .*/login")

log = logging.getLogger(__name__)


class NotReady(PaneError):
    """Claude Code did not reach its prompt."""

    def __init__(self, screen: str, reason: str = "") -> None:
        """`reason` is given where the cause is known, and then names its remedy."""
        super().__init__(reason or Translatable("Claude Code did not start."))
        self.screen, self.is_explained = screen, bool(reason)


class ClaudeProcess:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        index: Index,
        i18n: Translator,
        alerts: Alerts,
        name: str,
        endpoint: Endpoint,
    ) -> None:
        self.name = name
        self.pane = Pane(settings.pane_socket, name)
        self._settings, self._store, self._index = settings, store, index
        self._i18n, self._alerts, self._endpoint = i18n, alerts, endpoint
        self.skills: dict[str, str] = {}  # What the owner types -> what Claude Code knows it as.
        self._connecting_until = 0.0
        self._is_brief_early = False  # The index was behind, so the directory may lack cards.
        self._persona = persona()
        self._has_started = self._has_tools = False
        self._running, self._conversation = _RUNNING.of(name), CONVERSATION.of(name)
        self._rewind, self._briefs = _REWIND.of(name), _BRIEFS.of(name)

    def on_session_start(self) -> None:
        self._has_started = True

    def on_tools_listed(self) -> None:
        self._has_tools = True

    def on_prompt(self, conversation: str) -> bool:
        """Record the conversation, now that it can be resumed; return whether another was due."""
        if (expected := self._conversation.get(self._store)) != conversation:
            self._conversation.set(self._store, conversation)
        return expected not in (None, conversation)

    def retire(self, *, forget: bool = False) -> None:
        """Have the next turn start a new process and, with `forget`, a new conversation."""
        self._running.clear(self._store)
        if forget:
            self.forget()

    def forget(self) -> None:
        """Give the served person a new conversation, at the next start."""
        self._conversation.clear(self._store)

    def rewind(self, prompt_id: str | None) -> None:
        """Have the next process resume the conversation as it was before this prompt."""
        if prompt_id and (conversation := self._conversation.get(self._store)):
            self._rewind.set(self._store, (conversation, prompt_id))

    def was_told(self, text: str) -> bool:
        """Whether the latest brief holds this text."""
        return any(text in each for each in list(self._briefs.get(self._store).values())[-1:])

    def renew_brief(self) -> None:
        """Have the next turn start a new process, which is told of the vault as it is then."""
        self.retire()
        self._briefs.clear(self._store)

    def keep(self) -> None:
        """Mark the conversation as one that a hand-off cannot stand in for."""
        if not self.is_kept:
            _KEPT.of(self.name).set(self._store, self._conversation.get(self._store))

    @property
    def is_kept(self) -> bool:
        return _KEPT.of(self.name).get(self._store) == self._conversation.get(self._store)

    async def has_background_work(self) -> bool:
        return await self.pane.status() == "shell"

    @property
    def is_retired(self) -> bool:
        return self._running.get(self._store) is None

    @property
    def brief(self) -> str:
        """What the conversation was told of the vault as it began."""
        return self._briefs.get(self._store).get(self._conversation.get(self._store) or "", "")

    @property
    def has_conversation(self) -> bool:
        return self._conversation.get(self._store) is not None

    async def make_ready(self, unless: Callable[[], bool]) -> None:
        """Return once an up-to-date Claude Code waits at its prompt, or `unless` comes true."""
        if self._is_brief_early and not self.has_conversation and await self._refresh_index():
            self.retire()
        extensions = Extensions.of(self._settings, self._index.vault)
        self._load_skills(extensions)
        model = ModelChoice(self._settings, self._store).model
        launch = plan_launch(self._settings, self.name, self._endpoint, model, extensions)
        role = self._persona + household()
        fingerprint = launch.fingerprint + str(zlib.crc32(role.encode()))
        if self._running.get(self._store) == fingerprint and await self._until(
            lambda status: status in AT_PROMPT or unless(), RETURN_SECONDS
        ):
            if extensions.servers and time.monotonic() < self._connecting_until:
                await self._report_connections(extensions)
            if not launch.key and time.monotonic() < self._connecting_until:
                await self._report_expiry()
            return
        await self.stop()
        env = launch.env | await self._context_limits(model)
        if cut := self._rewind.get(self._store):
            await self.pane.rewind(*cut)
            self._rewind.clear(self._store)
        resumed = self._conversation.get(self._store)
        conversation = resumed or str(uuid.uuid4())
        launch.hand_over(role + await self._brief(conversation))
        which = ["--resume" if resumed else "--session-id", conversation]
        log.info("%s Claude Code", "resuming" if resumed else "starting")
        self._has_started = self._has_tools = False
        await self.pane.start(launch.command + which, env, self._index.vault.root, launch.key)
        if await self._until(self._is_up, START_SECONDS):
            await self._await_servers(extensions)
            self._running.set(self._store, fingerprint)
            self._connecting_until = time.monotonic() + CONNECT_SECONDS
        elif resumed and await self.pane.status() == "dead":
            self.retire(forget=True)
            try:
                await self.make_ready(unless)
            except PaneError:
                # It cannot start afresh either, so the conversation was not at fault.
                self._conversation.set(self._store, resumed)
                raise
        else:
            raise NotReady(await self.pane.screen())

    async def stop(self) -> None:
        self.retire()
        if self.has_conversation:
            # It writes its transcript after its hooks, and the next process resumes from that.
            await self._until(lambda status: status in AT_PROMPT, 3)
        await self.pane.stop()

    async def limit_reset(self) -> float | None:
        """Return when the usage limit that it has just met resets, if it knows."""
        for _ in range(10):
            reset = await self.pane.limit_reset(self._conversation.get(self._store) or "")
            if 0 < reset - self._store.clock.now() < 8 * 86400:
                return reset
            await asyncio.sleep(0.1)
        return None

    async def paste(self, prompt: str) -> None:
        await self.pane.paste(keystrokes.frames(prompt))

    async def submit(self, accepted: asyncio.Event) -> None:
        """Press submit until the hook says that what was pasted has been taken."""
        await asyncio.sleep(SETTLE_SECONDS)
        deadline = time.monotonic() + SUBMIT_SECONDS
        while not accepted.is_set():
            if time.monotonic() > deadline:
                raise PaneError(Translatable("Claude Code did not take the prompt."))
            await self.pane.press(*keystrokes.SUBMIT)
            with suppress(TimeoutError):
                await asyncio.wait_for(accepted.wait(), RESUBMIT_SECONDS)

    async def escape(self) -> None:
        """Cancel the request or the command in progress."""
        await self.pane.press("Escape")
        await self._until(lambda status: status in AT_PROMPT, 2)

    def _is_up(self, status: str) -> bool:
        # It takes a prompt before it has any server's tools, and asks the model without them.
        return status in AT_PROMPT and self._has_started and self._has_tools

    async def _await_servers(self, extensions: Extensions) -> None:
        """Wait until each of the owner's MCP servers has given its tools, or failed."""
        deadline = time.monotonic() + CONNECT_WAIT_SECONDS
        while extensions.servers and time.monotonic() < deadline:
            if len(await self.pane.connections(extensions.servers)) == len(extensions.servers):
                break
            await asyncio.sleep(0.05)

    async def _context_limits(self, model: Model) -> dict[str, str]:
        if model.provider != "ollama":
            return {}
        try:
            tokens = await ollama.context_tokens(route_of(self._settings, model))
        except BrainError as error:
            raise NotReady("", str(error)) from None
        return context_environment(tokens) if tokens else {}

    async def _report_expiry(self) -> None:
        """Pass on, once a day, the warning that Claude Code shows in a login's last three days."""
        if LOGIN_WARNING.search(await self.pane.screen()):
            text = self._i18n.gettext(
                "Your Claude login ends within three days, and filing will then wait. Run "
                "`brain login` where I am installed, or `brain login --token` to get a year."
            )
            self._alerts.tell_once("login expiry", {str(self._store.clock.today()): text})

    async def _brief(self, conversation: str) -> str:
        briefs = self._briefs.get(self._store)
        text = briefs.pop(conversation, None)
        if text is None:
            self._is_brief_early = not await self._refresh_index()
            text = await asyncio.to_thread(brief, self._index, Turns(self._store, self.name))
        self._briefs.set(self._store, dict([*briefs.items(), (conversation, text)][-KEPT_BRIEFS:]))
        return text

    async def _refresh_index(self) -> bool:
        """Return whether the index is current, after reading no more than takes a moment."""
        return await asyncio.to_thread(self._index.refresh_quickly, REFRESH_MAX_BYTES, patient=True)

    def _load_skills(self, extensions: Extensions) -> None:
        ours = {folder.name: f"brain:{folder.name}" for folder in (PLUGIN / "skills").iterdir()}
        self.skills = {name: f"vault:{name}" for name in extensions.skills} | ours
        faults = extensions.faults.items()
        self._alerts.tell_once("extensions", {f"{a}: {b}": self._unusable(a, b) for a, b in faults})

    async def _report_connections(self, extensions: Extensions) -> None:
        outcomes = await self.pane.connections(extensions.servers)
        told = self._alerts.told("connections")
        # One that is still connecting stays as it was.
        failed = [name for name in extensions.servers if outcomes.get(name, name in told)]
        messages = {n: self._unusable(f"{MCP_CONFIG}: {n}", outcomes.get(n, "")) for n in failed}
        self._alerts.tell_once("connections", messages)

    def _unusable(self, what: str, reason: str) -> str:
        return self._i18n.gettext(
            "I cannot use {what}, and carry on without it. {reason}", what=code(what), reason=reason
        )

    async def _until(self, wanted: Callable[[str], bool], seconds: float) -> bool:
        """Wait for a status. Claude Code has no hook that says it is back at its prompt."""
        started = time.monotonic()
        while (status := await self.pane.status()) != "dead":
            if wanted(status):
                return True
            if (waited := time.monotonic() - started) > seconds:
                break
            await asyncio.sleep(0.003 + waited / 20)
        return False
