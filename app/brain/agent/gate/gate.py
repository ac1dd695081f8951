"""Checks every tool call against the policy. If in doubt, it denies."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from brain.agent import tools
from brain.agent.claude.hooks import FinishedCall, Json
from brain.agent.gate import classify, web_rules
from brain.agent.gate.consent import Consent
from brain.agent.gate.questions import Questions
from brain.agent.prompts.turn import owner_text
from brain.agent.tools.base import ToolContext
from brain.agent.tools.notes import MoveNote
from brain.agent.tools.policy import Effect, TurnKind, Verdict, verdict
from brain.agent.tools.search import Search
from brain.agent.tools.web import SearchWeb, addresses_in
from brain.errors import BrainError
from brain.locales import Translator
from brain.schedule.runs import Run, Runs
from brain.settings import Settings
from brain.store import Store
from brain.store.origin import Address, Trust
from brain.store.turns import CHAT, Turn, Turns
from brain.vault.authorship import ProtectiveWriter
from brain.vault.journal import AGENT
from brain.vault.layout import Vault
from brain.vault.writer import Writer

REFUSED = "This is not allowed. Do not try another way."
NOT_APPROVED = "The owner has not approved this. Do not try another way."
log = logging.getLogger(__name__)


class Denied(BrainError):
    pass


class Gate:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        vault: Vault,
        i18n: Translator,
        session: str,
        questions: Questions,
        tool_context: Callable[[Writer, Address], ToolContext],
    ) -> None:
        self._settings, self._store, self._vault, self._i18n = settings, store, vault, i18n
        self._session, self._turns = session, Turns(store, session)
        self._questions, self._consent = questions, Consent(settings, store, i18n, questions)
        self._tool_context = tool_context
        # Calls to our own tools that the owner has just allowed. Each runs once.
        self._approved: list[tuple[int, tools.Tool]] = []
        # The addresses that our own web search has found, for the latest turn that used it.
        self._found: dict[int, set[str]] = {}

    async def check(self, tool: str, arguments: Json) -> Json:
        """Decide a PreToolUse hook."""
        allow: Json = {"permissionDecision": "allow"}
        try:
            turn = self._turn()
            if tool == "AskUserQuestion":
                if self._kind(turn) is TurnKind.NIGHTLY and turn.trust is Trust.OUTSIDE:
                    raise Denied(REFUSED)
                answers = await self._questions.ask_for_agent(turn, arguments["questions"])
                if answers is None:
                    raise Denied("The owner did not answer.")
                return allow | {"updatedInput": arguments | {"answers": answers}}
            if tool.startswith(tools.PREFIX):
                await self._check_ours(turn, tool, arguments)
            else:
                await self._check_other(turn, tool, arguments)
        except BrainError as error:
            log.info("denied a call to %s", tool)
            return {"permissionDecision": "deny", "permissionDecisionReason": str(error)}
        if tool == "Agent":
            # A subagent then ends within its turn, and so within that turn's trust.
            allow["updatedInput"] = arguments | {"run_in_background": False}
        return allow

    def run(self, call: tools.Tool) -> str:
        """Run one of our own tools. The agent's shell can call these directly, so check again."""
        turn = self._turn()
        approved = (turn.id, call) in self._approved
        if approved:
            self._approved.remove((turn.id, call))
        context, kind = self._context(turn, may_configure=approved), self._kind(turn)
        decided = verdict(self._effect_of(turn, call, context), turn.trust, kind)
        if decided is Verdict.REFUSE or (decided is Verdict.ASK and not approved):
            raise Denied(REFUSED if decided is Verdict.REFUSE else NOT_APPROVED)
        # A move rewrites the links to a note, and takes nothing away.
        if kind is not TurnKind.CHAT and not isinstance(call, MoveNote):
            context = replace(
                context, writer=ProtectiveWriter(self._vault, self._store, turn.changeset)
            )
        if isinstance(call, Search) and turn.trust is Trust.OUTSIDE:
            call = Search(query=call.query, quotes=True)  # The turn is already distrusted.
        if isinstance(call, SearchWeb) or (isinstance(call, Search) and call.quotes):
            self._turns.distrust(turn)
        result = call.run(context)
        if isinstance(call, SearchWeb):
            self._found = {turn.id: self._found.get(turn.id, set()) | addresses_in(result)}
        return result

    def review(self, calls: list[FinishedCall]) -> None:
        """Take a PostToolBatch hook. Only its result tells which files a Grep has shown."""
        vault, turn = self._vault, self._turns.current()
        if turn and any(classify.shows_attachments(vault, call) for call in calls):
            self._turns.distrust(turn)

    async def _check_ours(self, turn: Turn, tool: str, arguments: Json) -> None:
        call = tools.parse(tool.removeprefix(tools.PREFIX), arguments)
        effect = await asyncio.to_thread(self._effect_of, turn, call, self._context(turn))
        if await self._pass(turn, effect, tool, arguments) is Verdict.ASK:
            self._approved = [each for each in self._approved if each[0] == turn.id]
            self._approved.append((turn.id, call))

    async def _check_other(self, turn: Turn, tool: str, arguments: Json) -> None:
        effect = classify.classify(self._settings, tool, arguments, self._owner_text(turn))
        if effect is Effect.SEARCH_WEB:
            effect = self._searching(turn, [" ".join(map(str, arguments.values()))])
        elif tool == "WebFetch" and self._job_has_found(turn, arguments["url"]):
            effect = Effect.OWN_LOOKUP
        await self._pass(turn, effect, tool, arguments)
        if classify.brings_outside_content(self._vault, tool, arguments, effect):
            self._turns.distrust(turn)

    async def _pass(self, turn: Turn, effect: Effect, tool: str, arguments: Json) -> Verdict:
        """Raise unless the call may go ahead; return the table's verdict on it."""
        decided = verdict(effect, turn.trust, self._kind(turn))
        if decided is Verdict.REFUSE:
            raise Denied(REFUSED)
        if decided is Verdict.ASK and not await self._consent.given(
            turn, tool, arguments, self._asker(turn)
        ):
            raise Denied(NOT_APPROVED)
        return decided

    def _effect_of(self, turn: Turn, call: tools.Tool, context: ToolContext) -> Effect:
        if isinstance(call, SearchWeb):
            return self._searching(turn, call.queries)
        return call.effect(context)

    def _searching(self, turn: Turn, queries: Sequence[str]) -> Effect:
        """A job searches only if it names the web, and can always do so in its own words."""
        if self._session == CHAT:
            return Effect.SEARCH_WEB
        text, today = self._owner_text(turn), self._store.clock.today()
        if not web_rules.names_web(text):
            return Effect.REACH_OUT
        own = all(web_rules.is_made_of(query, text, today) for query in queries)
        return Effect.OWN_LOOKUP if own else Effect.SEARCH_WEB

    def _job_has_found(self, turn: Turn, url: str) -> bool:
        """Letter for letter, so that the address can carry nothing away."""
        return self._session != CHAT and url in self._found.get(turn.id, ())

    def _owner_text(self, turn: Turn) -> str:
        job = self._job(turn)
        return f"{job.job.text} {job.job.context}" if job else owner_text(self._store, turn)

    def _kind(self, turn: Turn) -> TurnKind:
        if self._session == CHAT:
            return TurnKind.CHAT
        run = Runs(self._store).of_turn(turn.id)
        return TurnKind.NIGHTLY if run and run.nightly else TurnKind.JOB

    def _job(self, turn: Turn) -> Run | None:
        """Return the run of a stored job. Only the owner can have put words into one of those."""
        run = Runs(self._store).of_turn(turn.id)
        return run if run and run.job_id else None

    def _asker(self, turn: Turn) -> str:
        if (run := self._job(turn)) and run.job_id:
            return f"⚙️ {self._context(turn).job_text.name(run.job_id, run.job)}"
        i18n, kind = self._i18n, self._kind(turn)
        if kind is TurnKind.NIGHTLY:
            return i18n.gettext("🌙 The nightly pass")
        return i18n.gettext("⚙️ Work in the background") if kind is TurnKind.JOB else ""

    def _turn(self) -> Turn:
        if (turn := self._turns.current()) is None:
            raise Denied("No turn is open.")
        return turn

    def _context(self, turn: Turn, may_configure: bool = False) -> ToolContext:
        writer = Writer(
            self._vault, self._store, turn.changeset, AGENT, may_configure=may_configure
        )
        # Only the chat's unit runs a `Refresher`.
        return replace(
            self._tool_context(writer, turn.address), is_index_kept=self._session == CHAT
        )
