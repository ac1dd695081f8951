"""The one gate. Every tool call passes it, and it fails closed."""

import asyncio
import logging
import re
from typing import Any

from brain.agent import builtin_calls, consent, recall, tools
from brain.agent.authorship import SparingWriter
from brain.agent.policy import Act, Role, Verdict, verdict
from brain.agent.tools.base import Desk
from brain.agent.tools.notes import MoveNote
from brain.agent.turns import CHAT, Turn, Turns
from brain.errors import BrainError
from brain.home import Home
from brain.schedule import wording
from brain.schedule.runs import Run, Runs
from brain.store.origin import Trust

Json = dict[str, Any]
REFUSED = "This is not allowed. Do not try another way."
NOT_APPROVED = "The owner has not approved this. Do not try another way."
# A job may search the web unasked if its prompt speaks of that.
_NAMES_WEB = re.compile(r"\b(web|internet|online|google|веб|интернет|онлайн|в сети)", re.IGNORECASE)
log = logging.getLogger(__name__)


class Denied(BrainError):
    pass


class Gate:
    def __init__(self, home: Home, session: str) -> None:
        self._home, self._session = home, session
        self._turns = Turns(home.store, session)
        # Calls to our own tools that the owner has just allowed. Each runs once.
        self._approved: list[tuple[int, tools.Tool]] = []

    async def check(self, tool: str, arguments: Json) -> Json:
        """Decide a PreToolUse hook."""
        allow: Json = {"permissionDecision": "allow"}
        try:
            turn = self._turn()
            if tool == "AskUserQuestion":
                if self._role(turn) is Role.NIGHTLY and turn.trust is Trust.OUTSIDE:
                    raise Denied(REFUSED)
                answers = await consent.answers(self._home, turn, arguments["questions"])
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
        return allow

    def run(self, call: tools.Tool) -> str:
        """Run one of our own tools. The agent's shell can call these directly, so check again."""
        turn = self._turn()
        approved = (turn.id, call) in self._approved
        if approved:
            self._approved.remove((turn.id, call))
        desk, role = self._desk(turn, may_configure=approved), self._role(turn)
        act = call.act(desk)
        decided = verdict(self._row(turn, act), turn.trust, role)
        if decided is Verdict.REFUSE or (decided is Verdict.ASK and not approved):
            raise Denied(REFUSED if decided is Verdict.REFUSE else NOT_APPROVED)
        # A move rewrites the links to a note, and takes nothing away.
        if role is not Role.CHAT and not isinstance(call, MoveNote):
            home = self._home
            desk = Desk(home, SparingWriter(home.vault, home.store, turn.changeset), turn.origin)
        if act is Act.SEARCH_WEB:
            self._turns.distrust(turn)
        return call.run(desk)

    async def _check_ours(self, turn: Turn, tool: str, arguments: Json) -> None:
        call = tools.parse(tool.removeprefix(tools.PREFIX), arguments)
        act = await asyncio.to_thread(call.act, self._desk(turn))
        if await self._pass(turn, act, tool, arguments) is Verdict.ASK:
            self._approved = [each for each in self._approved if each[0] == turn.id]
            self._approved.append((turn.id, call))

    async def _check_other(self, turn: Turn, tool: str, arguments: Json) -> None:
        act = builtin_calls.classify(self._home.settings, tool, arguments, self._owner_text(turn))
        await self._pass(turn, act, tool, arguments)
        recall.note_use(self._home, tool, arguments)
        if builtin_calls.brings_outside_content(self._home.vault, tool, arguments, act):
            self._turns.distrust(turn)

    async def _pass(self, turn: Turn, act: Act, tool: str, arguments: Json) -> Verdict:
        """Raise unless the call may go ahead; return the table's verdict on it."""
        decided = verdict(self._row(turn, act), turn.trust, self._role(turn))
        if decided is Verdict.REFUSE:
            raise Denied(REFUSED)
        if decided is Verdict.ASK and not await consent.consents(
            self._home, turn, tool, arguments, self._asker(turn)
        ):
            raise Denied(NOT_APPROVED)
        return decided

    def _row(self, turn: Turn, act: Act) -> Act:
        by_a_job = act is Act.SEARCH_WEB and self._session != CHAT
        return Act.REACH_OUT if by_a_job and not _NAMES_WEB.search(self._owner_text(turn)) else act

    def _owner_text(self, turn: Turn) -> str:
        job = self._job(turn)
        return f"{job.job.text} {job.job.context}" if job else self._turns.owner_words(turn)

    def _role(self, turn: Turn) -> Role:
        if self._session == CHAT:
            return Role.CHAT
        run = Runs(self._home.store).of_turn(turn.id)
        return Role.NIGHTLY if run and run.nightly else Role.JOB

    def _job(self, turn: Turn) -> Run | None:
        """The run of a stored job. Only the owner can have put words into one of those."""
        run = Runs(self._home.store).of_turn(turn.id)
        return run if run and run.job_id else None

    def _asker(self, turn: Turn) -> str:
        if (run := self._job(turn)) and run.job_id:
            return f"⚙️ {wording.name(self._home, run.job_id, run.job)}"
        nightly = self._role(turn) is Role.NIGHTLY
        return self._home.words.gettext("🌙 The nightly pass") if nightly else ""

    def _turn(self) -> Turn:
        if (turn := self._turns.current()) is None:
            raise Denied("No turn is open.")
        return turn

    def _desk(self, turn: Turn, may_configure: bool = False) -> Desk:
        writer = self._home.writer(turn.changeset, may_configure=may_configure)
        return Desk(self._home, writer, turn.origin)
