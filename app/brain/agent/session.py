"""Runs turns in one Claude Code. Hooks are the protocol; the screen only ever explains a fault."""

import asyncio
import logging
import time
from typing import Any, Protocol

from brain.agent import keystrokes
from brain.agent.claude import AT_PROMPT, Claude
from brain.agent.gate import Gate
from brain.agent.pane.client import PaneError
from brain.agent.turns import Cause, State, Turn, Turns
from brain.home import Home
from brain.store.origin import Trust

# Claude Code's own time-outs end every wait for the model or a command sooner than this.
SILENT_SECONDS = 20 * 60
# An idle prompt with no Stop hook means that somebody pressed Escape, or that the hook was lost.
IDLE_SECONDS = 3
Json = dict[str, Any]
log = logging.getLogger(__name__)


class Work(Protocol):
    """Whoever gives a session its turns. The last two run in the transaction that closes one."""

    async def context(self, turn: Turn) -> str: ...
    def answered(self, turn: Turn, reply: str) -> None: ...
    def failed(self, turn: Turn, cause: Cause, detail: str) -> None: ...


class Session:
    def __init__(self, home: Home, claude: Claude, gate: Gate, work: Work) -> None:
        self.claude, self.gate = claude, gate
        self.turns = Turns(home.store, claude.name)
        self._home, self._work = home, work
        self._accepted = asyncio.Event()
        self._last_hook = self._last_busy = time.monotonic()
        self._service_failed = False

    async def submit(self, turn: Turn) -> None:
        """Type a turn that was just opened, once `claude.make_ready` has returned."""
        self._accepted.clear()
        try:
            await self.claude.type(turn.prompt, self._accepted)
        except PaneError as error:
            if self.turns.current() == turn:
                self.fail(turn, Cause.CRASHED, str(error))

    async def watch(self, turn: Turn) -> None:
        """Fail an open turn that no hook is going to end."""
        status = await self.claude.pane.status()
        now = time.monotonic()
        if status not in AT_PROMPT:
            self._last_busy = now
        if self.turns.current() != turn:
            return
        if status == "dead":
            self.fail(turn, Cause.CRASHED, "Claude Code ended.")
        elif now - max(self._last_busy, self._last_hook) > IDLE_SECONDS:
            self.fail(turn, Cause.CRASHED, "Claude Code dropped the turn.")
        elif now - self._last_hook > SILENT_SECONDS:
            self.fail(turn, Cause.CRASHED, "Claude Code hung.")

    def fail(self, turn: Turn, cause: Cause, detail: str, prompt_id: str | None = None) -> None:
        log.warning("turn %d failed: %s", turn.id, cause)
        # What failed stays in the conversation, where it could fail every later turn too.
        tainted = cause is Cause.REJECTED or (cause is Cause.SERVICE and self._service_failed)
        self._service_failed = cause is Cause.SERVICE and not tainted
        with self._home.store.transaction():
            self.turns.close(turn, State.FAILED, detail, prompt_id)
            # A new process also picks up a new login, and does not continue a turn by itself.
            self.claude.retire(forget=tainted)
            self._work.failed(turn, cause, detail)

    async def hook(self, event: Json) -> Json:
        """Answer a hook. The agent's shell can forge one, so none of them raises trust."""
        self._last_hook = time.monotonic()
        match name := event["hook_event_name"]:
            case "SessionStart":
                self.claude.on_session_start()
            case "UserPromptSubmit":
                return await self._on_prompt(event)
            case "PreToolUse":
                answer = await self.gate.check(
                    self.turns.current(), event["tool_name"], event["tool_input"]
                )
                return {"hookSpecificOutput": {"hookEventName": name, **answer}}
            case "Stop" | "StopFailure":
                self._on_stop(event)
        return {}

    async def _on_prompt(self, event: Json) -> Json:
        prompt, turn = event["prompt"], self.turns.current()
        self.claude.on_prompt(event["session_id"])
        if turn is None:
            turn = self._open_unrequested(prompt)
        elif turn.state is State.RUNNING:
            self.turns.distrust(turn)
            return {}
        elif not keystrokes.arrived_whole(turn.prompt, prompt):
            self._accepted.set()
            self.fail(turn, Cause.CRASHED, "The prompt arrived changed.")
            return {"decision": "block", "reason": "This is not the prompt that was sent."}
        self.turns.mark_running(turn)
        self._accepted.set()
        context = await self._work.context(turn)
        return {
            "hookSpecificOutput": {
                "hookEventName": "UserPromptSubmit",
                "additionalContext": context,
            }
        }

    def _open_unrequested(self, prompt: str) -> Turn:
        """A background task has ended, or somebody types in the attached terminal."""
        return self.turns.open(prompt, self.turns.last_origin() or self._home.admin, Trust.OUTSIDE)

    def _on_stop(self, event: Json) -> None:
        prompt_id, text = event.get("prompt_id"), event.get("last_assistant_message", "")
        turn = self.turns.current()
        # The hook is sent again until we answer it, so it can come twice.
        if turn is None or self.turns.has_closed(prompt_id):
            return
        self._accepted.set()
        if event["hook_event_name"] == "StopFailure":
            self.fail(turn, Cause.of(event.get("error", "")), text, prompt_id)
            return
        self._service_failed = False
        log.info("turn %d answered", turn.id)
        with self._home.store.transaction():
            self.turns.close(turn, State.ANSWERED, text, prompt_id)
            self._work.answered(turn, text)
