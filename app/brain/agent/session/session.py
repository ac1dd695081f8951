"""Runs turns in one Claude Code, by its hooks. The screen is read only to notice a hang."""

import asyncio
import logging
import time
from contextlib import AbstractContextManager, suppress
from typing import Protocol

from brain.agent import tools
from brain.agent.claude import TOOL_PREFIX, hooks, keystrokes
from brain.agent.claude.hooks import Cause, Json
from brain.agent.claude.liveness import Liveness
from brain.agent.claude.pane.client import PaneError
from brain.agent.claude.usage import record_usage
from brain.agent.gate.gate import Gate
from brain.agent.gate.questions import Questions
from brain.agent.models.choice import ModelChoice
from brain.agent.prompts.seen import Seen
from brain.agent.session.budget import Budget, touches_workspace
from brain.agent.session.media_fallback import MediaFallback
from brain.agent.session.note_use import count_read
from brain.agent.session.process import ClaudeProcess
from brain.agent.session.progress import ProgressRecorder
from brain.agent.session.recovery import Recovery
from brain.agent.session.takeover import Takeover
from brain.errors import Translatable
from brain.locales import Translator
from brain.owners import HOUSEHOLD, Owners
from brain.schedule.describe import JobText
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import Address, Trust
from brain.store.outbox import Outbox
from brain.store.turns import Turn, Turns, TurnState
from brain.text import encodable
from brain.vault.journal import Journal
from brain.vault.layout import Vault

COMPACT = "/compact"
HALT = {"continue": False, "stopReason": "This turn was given up."}
REPLY = f"{TOOL_PREFIX}reply"
SENT = {"continue": False, "stopReason": "Your reply was sent."}
DROPPED = "Your reply was dropped, unseen. Deal with the results and any new message, then reply."
# When the usage limit that was last met resets.
LIMIT_RESET = Fact[float | None]("limit reset", None)
# For each session, a chat of the person whose conversation it is in. At first that is the admin.
_SPEAKER = Fact[Address | None]("{}:speaker", None)
log = logging.getLogger(__name__)


class Work(Protocol):
    """Whoever gives a session its turns. The last three run in the transaction that closes one."""

    async def context(self, turn: Turn) -> str:
        """Return what we add to the prompt."""

    async def between_calls(self, turn: Turn) -> None:
        """Steer, if need be. Claude Code waits for this before it asks the model again."""

    def compacted(self, turn: Turn) -> None:
        """Take note that the conversation has been shortened."""

    def answered(self, turn: Turn, reply: str) -> None: ...
    def stopped(self, turn: Turn) -> None: ...
    def failed(self, turn: Turn, cause: Cause, detail: str) -> None: ...


class Session:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        vault: Vault,
        i18n: Translator,
        owners: Owners,
        claude: ClaudeProcess,
        gate: Gate,
        questions: Questions,
        job_text: JobText,
        work: Work,
    ) -> None:
        self.claude, self.gate, self.turns = claude, gate, Turns(store, claude.name)
        self._store, self._vault, self._i18n, self._owners = store, vault, i18n, owners
        self._settings, self._questions, self._work = settings, questions, work
        self._progress, self._budget = (
            ProgressRecorder(store, i18n),
            Budget(settings, i18n, questions),
        )
        self._recovery = Recovery(i18n, ModelChoice(settings, store), claude)
        self._media = MediaFallback(settings, store, i18n)
        self._speaker = _SPEAKER.of(claude.name)
        self._accepted = asyncio.Event()
        self._steering: str | None = None
        self._early_context: dict[int, asyncio.Task[str]] = {}  # By turn.
        self._has_news = False  # The model has yet to read a prompt that joined the turn.
        self._liveness = Liveness(settings.hung_timeout, heard_at=time.monotonic())
        self._takeover = Takeover(store, vault, job_text)
        if turn := self.turns.current():
            self._takeover.begin(turn)
            # The hook that waited for the owner ended with our last process, and denied its call.
            with self.serving():
                questions.lapse(turn)

    def serving(self) -> AbstractContextManager[None]:
        """Work for the person whose conversation it is in."""
        return self._owners.serving(self._speaker.get(self._store))

    def is_shared(self) -> bool:
        with self.serving():
            return HOUSEHOLD.get() is not None

    def is_with(self, chat: Address) -> bool:
        return self._owners.whose(chat) == self._owners.whose(self._speaker.get(self._store))

    async def turn_to(self, chat: Address) -> bool:
        """Go to the conversation of this chat's person; return whether it is there."""
        if not self.is_with(chat) and not self.turns.current():
            with self.serving():
                if await self.claude.has_background_work():
                    text = self._i18n.gettext(
                        "I ended your background command, to answer somebody else."
                    )
                    to = self._owners.recipient(self._speaker.get(self._store))
                    Outbox(self._store).send(to, text)
                await self.claude.stop()
            self._speaker.set(self._store, chat)
        return self.is_with(chat)

    def run_tool(self, call: tools.Tool) -> str:
        with self.serving():
            return self.gate.run(call)

    async def make_ready(self) -> bool:
        """Return whether a turn may be opened now: Claude Code may have begun one by itself."""
        await self.claude.make_ready(unless=lambda: self.turns.current() is not None)
        return self.turns.current() is None

    async def submit(self, turn: Turn) -> None:
        """Type a turn that was just opened, once `make_ready` has agreed."""
        try:
            await self._paste(turn.prompt)
            # Made while Claude Code takes the prompt in. A new conversation has no record yet.
            if self.claude.has_conversation and turn.prompt != COMPACT:
                self._early_context = {turn.id: asyncio.create_task(self._work.context(turn))}
            await self.claude.submit(self._accepted)
        except PaneError as error:
            if self.turns.current() == turn:
                self.fail(turn, Cause.CRASHED, str(error))

    async def steer(self, turn: Turn, prompt: str) -> None:
        """Type into the running turn. Only from `between_calls`, where it is sure to be read."""
        self._steering = prompt
        try:
            await self._paste(prompt)
            await self.claude.submit(self._accepted)
        except PaneError as error:
            if self.turns.is_open(turn):
                self.fail(turn, Cause.CRASHED, str(error))
        finally:
            self._steering = None

    async def interrupt(self, turn: Turn) -> None:
        with self._store.transaction():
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
        detail = self._recovery.explain(cause, detail)
        with self._store.transaction():
            self._close(turn, TurnState.FAILED, detail, prompt_id)
            self._recovery.failed(cause, prompt_id)
            self._work.failed(turn, cause, detail)

    async def hook(self, event: hooks.Event) -> Json:
        """Answer a hook. The agent's shell can forge one, so none of them raises trust."""
        with self.serving():
            return await self._on_hook(event)

    async def _on_hook(self, event: hooks.Event) -> Json:
        if isinstance(event, hooks.StatusLine):
            record_usage(self._store, self.claude.name, event)
            return {}
        self._liveness.heard_at, turn = time.monotonic(), self.turns.current()
        match event:
            case hooks.SessionStart():
                self.claude.on_session_start()
            case hooks.UserPromptSubmit():
                return await self._on_prompt(turn, event)
            case hooks.PreToolUse():
                return _output("PreToolUse", await self._on_call(turn, event))
            case hooks.PostToolBatch() if turn:
                return await self._on_results(turn, event)
            case hooks.PostToolBatch() if self.claude.is_retired:
                return HALT
            case hooks.MessageDisplay() if turn and not self.turns.has_closed(event.prompt_id):
                self._progress.on_text(turn, event)
            case hooks.PreCompact(trigger="manual") if turn and turn.prompt == COMPACT:
                self._begin(turn)
            case hooks.PostCompact():
                self.claude.renew_brief()
                Seen.forget(self._store)
                if turn:
                    self._work.compacted(turn)
                if turn and turn.prompt == COMPACT and event.trigger == "manual":
                    self._answer(turn, "", None)
            case hooks.Stop() if turn:
                await self._on_stop(turn, event)
        return {}

    async def _on_results(self, turn: Turn, batch: hooks.PostToolBatch) -> Json:
        """End the turn with the batch's reply, in which case no Stop follows, or let it go on."""
        calls = batch.tool_calls
        self.gate.review(calls)
        if batch.agent_type is None:
            self._progress.on_results(turn, [c for c in calls if c.tool_name != REPLY])
            await self._work.between_calls(turn)
            reply, has_news, self._has_news = self.gate.final_reply(calls), self._has_news, False
            if reply and not has_news and self.turns.is_open(turn):
                self._answer(turn, encodable(reply), batch.prompt_id)
                return SENT
        if in_workspace := touches_workspace(self._settings, calls):
            self.claude.keep()
        if verdict := await self._budget.spend(turn, calls, in_workspace=in_workspace):
            if self.turns.is_open(turn):
                self.fail(turn, *verdict, batch.prompt_id)
            return HALT
        lines = self._takeover.notice(turn) if batch.agent_type is None else []
        if any(call.tool_name == REPLY for call in calls):
            lines.append(DROPPED)
        return _output("PostToolBatch", {"additionalContext": "\n".join(lines)}) if lines else {}

    async def _on_call(self, turn: Turn | None, call: hooks.PreToolUse) -> Json:
        answer = await self.gate.check(call.tool_name, call.tool_input)
        if turn and answer["permissionDecision"] == "allow":
            count_read(self._store, self._vault, call)
            self._progress.on_tool(turn, call.tool_name, call.tool_input)
            answer |= await self._media.for_call(turn, call)
        return answer

    async def _paste(self, prompt: str) -> None:
        self._accepted.clear()
        await self.claude.paste(prompt)

    async def _on_prompt(self, turn: Turn | None, event: hooks.UserPromptSubmit) -> Json:
        prompt = event.prompt
        if self.claude.is_retired and turn is None:
            # Its turn was given up and will be typed again, so this would do the work twice.
            return {"decision": "block", "reason": "This session is being replaced."}
        if turn is None:
            # A background task has ended, or somebody types in the attached terminal.
            last, speaker = self.turns.last(), self._speaker.get(self._store)
            origin = last.address if last else speaker or self._owners.admin
            turn = self.turns.open(encodable(prompt), origin, Trust.OUTSIDE)
        if self.claude.on_prompt(event.session_id):
            # We did not begin this conversation, so we cannot know what it holds.
            self.turns.mix(turn)
            self._early_context.clear()
        if turn.state is TurnState.RUNNING:
            self._has_news = True
            if self._steering and keystrokes.arrived_whole(self._steering, prompt):
                self._accepted.set()
            else:
                self.turns.distrust(turn)
                self.turns.mix(turn)
            return {}
        if not keystrokes.arrived_whole(turn.prompt, prompt):
            self._accepted.set()
            self.fail(turn, Cause.CRASHED, Translatable("The prompt arrived changed."))
            return {"decision": "block", "reason": "This is not the prompt that was sent."}
        if turn.trust is Trust.OUTSIDE:
            self.turns.mix(turn)
        self._begin(turn)
        context = await (self._early_context.pop(turn.id, None) or self._work.context(turn))
        return _output("UserPromptSubmit", {"additionalContext": context})

    def _begin(self, turn: Turn) -> None:
        self.turns.mark_running(turn)
        self._has_news = False
        self._accepted.set()
        self._progress.begin()

    async def _on_stop(self, turn: Turn, event: hooks.Stop) -> None:
        prompt_id, text = event.prompt_id, encodable(event.last_assistant_message)
        # The hook is sent again until we answer it, so it can come twice.
        if self.turns.has_closed(prompt_id):
            return
        self._accepted.set()
        if isinstance(event, hooks.StopFailure):
            if (cause := event.cause) is Cause.LIMITED:
                with suppress(PaneError):
                    LIMIT_RESET.set(self._store, await self.claude.limit_reset())
            if self.turns.is_open(turn):
                self.fail(turn, cause, text, prompt_id)
        elif text.strip() or Journal(self._store).changes(turn.changeset):
            self._answer(turn, text, prompt_id)
        else:
            self.fail(turn, Cause.EMPTY, "", prompt_id)

    def _answer(self, turn: Turn, text: str, prompt_id: str | None) -> None:
        self._recovery.answered()
        log.info("turn %d answered", turn.id)
        with self._store.transaction():
            self._close(turn, TurnState.ANSWERED, text, prompt_id)
            self._work.answered(turn, text)

    def _close(self, turn: Turn, state: TurnState, text: str, prompt_id: str | None = None) -> None:
        self.turns.close(turn, state, text, prompt_id)
        self._questions.lapse(turn, tell=False)
        if not self.claude.has_conversation:
            # The hook that names it was lost, so no later turn could tell what it holds.
            self.claude.retire()


def _output(hook: str, fields: Json) -> Json:
    return {"hookSpecificOutput": {"hookEventName": hook, **fields}}
