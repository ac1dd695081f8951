"""Runs turns in one Claude Code. Hooks are the protocol; the screen only ever explains a fault."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any, Protocol

from brain.agent.claude import keystrokes
from brain.agent.claude.launch import Endpoint
from brain.agent.claude.liveness import Liveness
from brain.agent.claude.pane.client import PaneError
from brain.agent.claude.usage import Usage
from brain.agent.gate import approvals
from brain.agent.gate.gate import Gate
from brain.agent.models.choice import ModelChoice
from brain.agent.session import auto_memory, media_fallback
from brain.agent.session.process import ClaudeProcess
from brain.agent.session.progress import Progress
from brain.home import Home
from brain.store.origin import Trust
from brain.store.turns import CHAT, Cause, Turn, Turns, TurnState

COMPACT = "/compact"
# The fact that says when the usage limit last met will reset.
LIMIT_RESET = "limit reset"
Json = dict[str, Any]
log = logging.getLogger(__name__)


class Work(Protocol):
    """Whoever gives a session its turns. The last three run in the transaction that closes one."""

    async def context(self, turn: Turn) -> str:
        """What we add to a prompt."""

    async def between_calls(self, turn: Turn) -> None:
        """Claude Code waits for this before it asks the model again: the moment to steer."""

    def answered(self, turn: Turn, reply: str) -> None: ...
    def stopped(self, turn: Turn) -> None: ...
    def failed(self, turn: Turn, cause: Cause, detail: str) -> None: ...


class Session:
    def __init__(self, home: Home, name: str, endpoint: Endpoint, work: Work) -> None:
        self.claude, self.gate = ClaudeProcess(home, name, endpoint), Gate(home, name)
        self.turns = Turns(home.store, name)
        self._home, self._work, self._progress = home, work, Progress(home)
        self._accepted = asyncio.Event()
        self._steering: str | None = None
        self._liveness = Liveness(home.settings.hung_timeout, heard_at=time.monotonic())
        self._service_failed = False
        if turn := self.turns.current():
            # The hook that waited for the owner ended with our last process, and denied its call.
            approvals.lapse(home, turn)

    async def make_ready(self) -> bool:
        """Return whether a turn may be opened now: Claude Code may have begun one by itself."""
        await self.claude.make_ready(unless=lambda: self.turns.current() is not None)
        return self.turns.current() is None

    async def submit(self, turn: Turn) -> None:
        """Type a turn that was just opened, once `make_ready` has agreed."""
        try:
            await self._type(turn.prompt)
        except PaneError as error:
            if self.turns.current() == turn:
                self.fail(turn, Cause.CRASHED, str(error))

    async def steer(self, turn: Turn, prompt: str) -> None:
        """Type into the running turn. Only from `between_calls`, where it is sure to be read."""
        self._steering = prompt
        try:
            await self._type(prompt)
        except PaneError as error:
            if self.turns.is_open(turn):
                self.fail(turn, Cause.CRASHED, str(error))
        finally:
            self._steering = None

    async def interrupt(self, turn: Turn) -> None:
        with self._home.store.transaction():
            self._close(turn, TurnState.STOPPED, "")
            # Escape fires no hook and may put the prompt back in the box; a new process is clean.
            self.claude.retire()
            self._work.stopped(turn)
        await self.claude.escape()

    async def watch(self, turn: Turn) -> None:
        """Fail an open turn that no hook is going to end."""
        pane = self.claude.pane
        status = await pane.status()
        screen = await pane.screen() if self._liveness.wants_screen(time.monotonic()) else None
        fault = self._liveness.fault(status, screen, time.monotonic())
        if fault and self.turns.current() == turn:
            self.fail(turn, Cause.CRASHED, fault)

    def fail(self, turn: Turn, cause: Cause, detail: str, prompt_id: str | None = None) -> None:
        log.warning("turn %d failed: %s", turn.id, cause)
        # What failed stays in the conversation, where it could fail every later turn too.
        tainted = cause is Cause.REJECTED or (cause is Cause.SERVICE and self._service_failed)
        tainted = tainted and not ModelChoice(self._home).is_on_trial
        self._service_failed = cause is Cause.SERVICE and not tainted
        with self._home.store.transaction():
            self._close(turn, TurnState.FAILED, detail, prompt_id)
            # A new process also picks up a new login, and does not continue a turn by itself.
            self.claude.retire(forget=tainted)
            self._work.failed(turn, cause, detail)

    async def hook(self, event: Json) -> Json:
        """Answer a hook. The agent's shell can forge one, so none of them raises trust."""
        name, turn = event.get("hook_event_name"), self.turns.current()
        if name is None:
            Usage.record(self._home.store, self.claude.name, event)
            return {}
        self._liveness.heard_at = time.monotonic()
        manual = event.get("trigger") == "manual"
        match name:
            case "SessionStart":
                self.claude.on_session_start()
            case "UserPromptSubmit":
                return await self._on_prompt(turn, event)
            case "PreToolUse":
                tool, arguments = event["tool_name"], event["tool_input"]
                answer = await self.gate.check(tool, arguments)
                if turn and answer["permissionDecision"] == "allow":
                    self._progress.on_tool(turn, tool, arguments)
                    answer |= await media_fallback.for_call(self._home, turn, tool, arguments)
                return _output(name, answer)
            case "PostToolBatch" if turn:
                self.gate.review(event["tool_calls"])
                if "agent_type" not in event:
                    self._progress.on_results(turn, event["tool_calls"])
                    await self._work.between_calls(turn)
            case "MessageDisplay" if turn and not self.turns.has_closed(event.get("prompt_id")):
                self._progress.on_text(turn, event)
            case "PreCompact" if manual and turn and turn.prompt == COMPACT:
                self._begin(turn)
            case "PostCompact":
                # The brief in the system prompt is old by now, and a new process gets a new one.
                self.claude.retire()
                if turn and self.claude.name == CHAT:
                    auto_memory.queue_auto_memory(self._home, turn.origin)
                if manual and turn and turn.prompt == COMPACT:
                    self._answer(turn, "", None)
            case "Stop" | "StopFailure" if turn:
                await self._on_stop(turn, event)
        return {}

    async def _type(self, prompt: str) -> None:
        self._accepted.clear()
        await self.claude.type(prompt, self._accepted)

    async def _on_prompt(self, turn: Turn | None, event: Json) -> Json:
        prompt = event["prompt"]
        if self.claude.is_retired and turn is None:
            # Its turn was given up and will be typed again, so this would do the work twice.
            return {"decision": "block", "reason": "This session is being replaced."}
        self.claude.on_prompt(event["session_id"])
        if turn is None:
            # A background task has ended, or somebody types in the attached terminal.
            origin = self.turns.last_origin() or self._home.admin
            turn = self.turns.open(prompt, origin, Trust.OUTSIDE)
        elif turn.state is TurnState.RUNNING:
            if self._steering and keystrokes.arrived_whole(self._steering, prompt):
                self._accepted.set()
            else:
                self.turns.distrust(turn)
            return {}
        elif not keystrokes.arrived_whole(turn.prompt, prompt):
            self._accepted.set()
            self.fail(turn, Cause.CRASHED, "The prompt arrived changed.")
            return {"decision": "block", "reason": "This is not the prompt that was sent."}
        self._begin(turn)
        return _output("UserPromptSubmit", {"additionalContext": await self._work.context(turn)})

    def _begin(self, turn: Turn) -> None:
        self.turns.mark_running(turn)
        self._accepted.set()
        self._progress.begin(turn)

    async def _on_stop(self, turn: Turn, event: Json) -> None:
        prompt_id, text = event.get("prompt_id"), event.get("last_assistant_message", "")
        # The hook is sent again until we answer it, so it can come twice.
        if self.turns.has_closed(prompt_id):
            return
        self._accepted.set()
        if event["hook_event_name"] == "StopFailure":
            cause = Cause.of(event.get("error", ""))
            if cause is Cause.LIMITED:
                with suppress(PaneError):
                    self._home.store.remember(LIMIT_RESET, await self.claude.limit_reset())
            if self.turns.is_open(turn):
                self.fail(turn, cause, text, prompt_id)
        else:
            self._answer(turn, text, prompt_id)

    def _answer(self, turn: Turn, text: str, prompt_id: str | None) -> None:
        self._service_failed = False
        log.info("turn %d answered", turn.id)
        with self._home.store.transaction():
            self._close(turn, TurnState.ANSWERED, text, prompt_id)
            self._work.answered(turn, text)

    def _close(self, turn: Turn, state: TurnState, text: str, prompt_id: str | None = None) -> None:
        self.turns.close(turn, state, text, prompt_id)
        approvals.lapse(self._home, turn, tell=False)


def _output(hook: str, fields: Json) -> Json:
    return {"hookSpecificOutput": {"hookEventName": hook, **fields}}
