"""Checks every tool call against the policy. If in doubt, it denies."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from brain.agent import tools
from brain.agent.claude import TOOL_PREFIX
from brain.agent.claude.hooks import FinishedCall, Json
from brain.agent.gate import classify, results, wording
from brain.agent.gate.consent import Consent
from brain.agent.gate.questions import Questions
from brain.agent.gate.wording import Question
from brain.agent.prompts.outside_text import OutsideText, owner_text
from brain.agent.tools import web_rules
from brain.agent.tools.base import Caller, Confirmation, ToolContext
from brain.agent.tools.notes import MoveNote
from brain.agent.tools.policy import MAX_NOTES_UNASKED, Effect, Exposure, TurnKind, Verdict, verdict
from brain.agent.tools.talk import Ask, Reply
from brain.agent.tools.web import search_effect
from brain.errors import BrainError
from brain.locales import Translator
from brain.owners import serves_guest
from brain.schedule.runs import Run, Runs
from brain.settings import Settings
from brain.store import Store
from brain.store.origin import Address, Trust
from brain.store.turns import ANY_TEXT, CHAT, Turn, Turns
from brain.vault.authorship.protection import ProtectiveWriter
from brain.vault.journal import AGENT, Author, Role
from brain.vault.layout import Vault
from brain.vault.writer import Writer

REFUSED = "This is not allowed. Do not try another way."
NOT_APPROVED = "The owner has not approved this. Do not try another way."
NOT_FOR_GUESTS = "The shell, other servers and files outside the vault are closed to this person."
# An address that the owner gave this many turns ago is still theirs.
ADDRESS_TURNS = 50

log = logging.getLogger(__name__)


class Denied(BrainError):
    pass


@dataclass
class _Ledger:
    """What the gate remembers of the open turn."""

    turn: int
    # The outside text that the model had read when it sent the calls that are now running. What
    # one of them brings cannot have chosen another.
    read_before_batch: frozenset[str] | None = None
    approved: list[tools.Tool] = field(default_factory=list)  # Each runs once.
    answers: dict[tools.Tool, str] = field(default_factory=dict)
    confirmed: list[tools.Tool] = field(default_factory=list)  # In the present batch.
    reworked: set[str | None] = field(default_factory=set)
    is_bulk_allowed: bool = False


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
        self._turns, self._tool_context = Turns(store, session), tool_context
        self._questions, self._consent = questions, Consent(settings, store, i18n, questions)
        self._results = results.Results(settings, OutsideText(store, vault))
        self._ledger = _Ledger(0)
        # The addresses that searches have returned, in the latest conversation that searched.
        self._found: dict[str | None, set[str]] = {}
        if turn := self._turns.current():
            # Our last process may have ended before it saw what a search had shown.
            self._turns.mix(turn)

    async def check(self, tool: str, arguments: Json) -> Json:
        """Decide a PreToolUse hook."""
        allow: Json = {"permissionDecision": "allow"}
        try:
            turn = self._turn()
            self._ledger.read_before_batch = turn.outside
            if tool.startswith(TOOL_PREFIX):
                await self._check_ours(turn, tool, arguments)
            else:
                await self._check_other(turn, tool, arguments)
        except BrainError as error:
            log.info("denied a call to %s", tool)
            return {"permissionDecision": "deny", "permissionDecisionReason": str(error)}
        if tool == "Agent":
            # A subagent then ends within its turn, where the gate knows whose words began it.
            allow["updatedInput"] = arguments | {"run_in_background": False}
        return allow

    def run(self, call: tools.Tool) -> str:
        """Run one of our own tools. The agent's shell can call these directly, so check again."""
        turn = self._turn()
        if approved := call in self._ledger.approved:
            self._ledger.approved.remove(call)
        context = self._context(turn, approved)
        effect = self._effect_of(turn, call, context)
        decided = self._verdict(turn, effect)
        if decided is Verdict.REFUSE or (decided is Verdict.ASK and not approved):
            raise Denied(REFUSED if decided is Verdict.REFUSE else NOT_APPROVED)
        context = replace(context, writer=self._writer(turn, call, effect, approved))
        assert context.caller
        if isinstance(call, Ask):
            context.caller.answer = self._ledger.answers.pop(call, None)
        try:
            if isinstance(result := call.run(context), Confirmation):
                self._ledger.confirmed.append(call)
            return result
        finally:
            self._add_found(turn, context.caller.found_addresses)
            if call.returns_outside_text or context.caller.saw_outside_text:
                self._turns.mix(turn)

    def review(self, calls: list[FinishedCall]) -> None:
        """Take a PostToolBatch hook: the model is about to read these results."""
        self._ledger.read_before_batch = None
        if turn := self._turns.current():
            for call in calls:
                self._add_found(turn, results.found_addresses(call))
                if ANY_TEXT not in turn.outside and (source := self._results.source_after(call)):
                    self._turns.mix(turn, source)

    def final_reply(self, batch: list[FinishedCall]) -> str | None:
        """Return the batch's reply, if each of its calls ran and has nothing to tell the model."""
        confirmed, self._ledger.confirmed = self._ledger.confirmed, []
        try:
            calls = [
                tools.parse(c.tool_name.removeprefix(TOOL_PREFIX), c.tool_input) for c in batch
            ]
            for call in calls:
                confirmed.remove(call)
        except (BrainError, ValueError):
            return None
        return "\n\n".join(call.text for call in calls if isinstance(call, Reply)) or None

    async def _check_ours(self, turn: Turn, tool: str, arguments: Json) -> None:
        call, context = tools.parse(tool.removeprefix(TOOL_PREFIX), arguments), self._context(turn)
        if isinstance(call, Ask):
            await self._ask_for_agent(turn, call)
            return
        effect = await asyncio.to_thread(self._effect_of, turn, call, context)

        def question() -> Question:
            return wording.for_our_tool(self._i18n, effect, call.question(context), tool, arguments)

        ledger = self._ledger
        if await self._require(turn, effect, tool, arguments, question) is Verdict.ASK:
            ledger.approved.append(call)
            ledger.is_bulk_allowed = ledger.is_bulk_allowed or effect is Effect.BULK

    async def _check_other(self, turn: Turn, tool: str, arguments: Json) -> None:
        effect = classify.classify(self._settings, tool, arguments)
        if effect is Effect.SEARCH_WEB:
            query, today = " ".join(map(str, arguments.values())), self._store.clock.today()
            effect = self._for_job(turn, search_effect([query], self._owner_text(turn), today))
        elif tool == "WebFetch" and self._is_known(turn, arguments["url"]):
            effect = Effect.KNOWN_ADDRESS
        elif effect is Effect.REACH_OUT and tool != "WebFetch" and serves_guest():
            raise Denied(NOT_FOR_GUESTS)
        await self._require(
            turn,
            effect,
            tool,
            arguments,
            lambda: wording.for_other_tool(self._i18n, tool, arguments),
        )
        if source := self._results.source_before(tool, arguments):
            self._turns.mix(turn, source)

    async def _ask_for_agent(self, turn: Turn, call: Ask) -> None:
        if self._kind(turn) is TurnKind.NIGHTLY and turn.trust is Trust.OUTSIDE:
            raise Denied(REFUSED)
        if answer := await self._questions.ask_for_agent(turn, call.text, call.options):
            self._ledger.answers[call] = answer

    async def _require(
        self, turn: Turn, effect: Effect, tool: str, arguments: Json, ask: Callable[[], Question]
    ) -> Verdict:
        """Raise unless the call may go ahead; return the table's verdict on it."""
        if (decided := self._verdict(turn, effect)) is Verdict.REFUSE:
            raise Denied(REFUSED)
        if decided is Verdict.ASK:
            question = ask()
            if asker := self._asker(turn):
                question = question._replace(text=f"{asker}\n{question.text}")
            if not await self._consent.given(turn, tool, arguments, question):
                raise Denied(NOT_APPROVED)
        return decided

    def _verdict(self, turn: Turn, effect: Effect) -> Verdict:
        return verdict(effect, _exposure(turn), self._kind(turn))

    def _effect_of(self, turn: Turn, call: tools.Tool, context: ToolContext) -> Effect:
        """Return a call's effect, given what else the turn has done."""
        effect, ledger = self._for_job(turn, call.effect(context)), self._ledger
        if effect in (Effect.REPLACE, Effect.TRASH) and self._verdict(turn, effect) is Verdict.RUN:
            notes = ledger.reworked | {call.subject(context)}
            if len(notes) > MAX_NOTES_UNASKED and not ledger.is_bulk_allowed:
                return Effect.BULK
            ledger.reworked = notes
        return effect

    def _for_job(self, turn: Turn, effect: Effect) -> Effect:
        """Make a web search ask, if it is by a job whose owner did not speak of the web."""
        is_search = effect in (Effect.OWN_SEARCH, Effect.SEARCH_WEB)
        if is_search and turn.session != CHAT and not web_rules.names_web(self._owner_text(turn)):
            return Effect.REACH_OUT
        return effect

    def _is_known(self, turn: Turn, url: str) -> bool:
        """Whether the owner gave this address or a search returned it, letter for letter."""
        if url in self._found.get(turn.conversation, ()):
            return True
        earlier = self._turns.exchanges(turn.conversation or "", ADDRESS_TURNS)
        earlier += self._turns.hand_off(ADDRESS_TURNS)
        given = "\n".join(map(self._owner_text, [*earlier, turn]))
        return url.rstrip("/") in web_rules.urls_in(given)

    def _add_found(self, turn: Turn, addresses: set[str]) -> None:
        if addresses:
            self._found = {turn.conversation: self._found.get(turn.conversation, set()) | addresses}

    def _writer(self, turn: Turn, call: tools.Tool, effect: Effect, approved: bool) -> Writer:
        # A task in a goal would otherwise reach every later conversation as the owner's own.
        is_outside = turn.trust is Trust.OUTSIDE or (turn.outside and effect is Effect.GOAL_TASK)
        author = Author(Role.OUTSIDE if is_outside and not approved else Role.AGENT, turn.address)
        # A move rewrites the links to a note, and takes nothing away.
        if turn.session != CHAT and not isinstance(call, MoveNote):
            return ProtectiveWriter(self._vault, self._store, turn.changeset, author)
        return Writer(self._vault, self._store, turn.changeset, author, may_configure=approved)

    def _context(self, turn: Turn, approved: bool = False) -> ToolContext:
        writer = Writer(self._vault, self._store, turn.changeset, AGENT)
        return replace(
            self._tool_context(writer, turn.address),
            caller=Caller(self._owner_text(turn), approved, turn.outside, turn.session),
            is_index_kept=turn.session == CHAT,  # Only the chat's unit runs a `Refresher`.
        )

    def _owner_text(self, turn: Turn) -> str:
        run = self._run(turn)
        return run.job.owner_text if run and run.job_id else owner_text(self._store, turn)

    def _kind(self, turn: Turn) -> TurnKind:
        if turn.session == CHAT:
            return TurnKind.CHAT
        return TurnKind.NIGHTLY if (run := self._run(turn)) and run.nightly else TurnKind.JOB

    def _run(self, turn: Turn) -> Run | None:
        return None if turn.session == CHAT else Runs(self._store).of_turn(turn.id)

    def _asker(self, turn: Turn) -> str:
        if (run := self._run(turn)) and run.job_id:
            return f"⚙️ {self._context(turn).job_text.name(run.job_id, run.job)}"
        if (kind := self._kind(turn)) is TurnKind.NIGHTLY:
            return self._i18n.gettext("🌙 The nightly pass")
        return self._i18n.gettext("⚙️ Work in the background") if kind is TurnKind.JOB else ""

    def _turn(self) -> Turn:
        """Return the open turn, with the outside text that could have chosen the present call."""
        if (turn := self._turns.current()) is None:
            raise Denied("No turn is open.")
        if self._ledger.turn != turn.id:
            self._ledger = _Ledger(turn.id)
        read = self._ledger.read_before_batch
        return turn if read is None else turn.model_copy(update={"outside": read})


def _exposure(turn: Turn) -> Exposure:
    if turn.trust is Trust.OUTSIDE:
        return Exposure.OUTSIDE
    return Exposure.MIXED if turn.outside else Exposure.CLEAN
