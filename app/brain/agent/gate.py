"""The one gate. Every tool call passes it, and it fails closed."""

import asyncio
import logging
from typing import Any

from brain.agent import builtin_calls, tools
from brain.agent.policy import Act, Verdict, verdict
from brain.agent.tools.base import Desk
from brain.agent.turns import Turn, Turns
from brain.errors import BrainError
from brain.home import Home
from brain.store.origin import Trust

Json = dict[str, Any]
log = logging.getLogger(__name__)


class Denied(BrainError):
    pass


class Gate:
    def __init__(self, home: Home, session: str) -> None:
        self._home = home
        self._turns = Turns(home.store, session)

    async def check(self, turn: Turn | None, tool: str, arguments: Json) -> Json:
        """Decide a PreToolUse hook."""
        try:
            turn = _open(turn)
            if tool.startswith(tools.PREFIX):
                call = tools.parse(tool.removeprefix(tools.PREFIX), arguments)
                _require(await asyncio.to_thread(call.act, self._desk(turn)), turn)
            else:
                owner_text = turn.prompt if turn.trust is Trust.OWNER else ""
                act = builtin_calls.classify(self._home.settings, tool, arguments, owner_text)
                _require(act, turn)
                if builtin_calls.brings_outside_content(tool, arguments, act):
                    self._turns.distrust(turn)
        except BrainError as error:
            log.info("denied a call to %s", tool)
            return {"permissionDecision": "deny", "permissionDecisionReason": str(error)}
        return {"permissionDecision": "allow"}

    def run(self, call: tools.Tool) -> str:
        """Run one of our own tools. The agent's shell can call these directly, so check again."""
        turn = _open(self._turns.current())
        desk = self._desk(turn)
        _require(call.act(desk), turn)
        return call.run(desk)

    def _desk(self, turn: Turn) -> Desk:
        return Desk(self._home, self._home.writer(turn.changeset))


def _open(turn: Turn | None) -> Turn:
    if turn is None:
        raise Denied("No turn is open.")
    return turn


def _require(act: Act, turn: Turn) -> None:
    match verdict(act, turn.trust):
        case Verdict.REFUSE:
            raise Denied("This is not allowed. Do not try another way.")
        case Verdict.ASK:
            raise Denied("This needs the owner's approval, which was not given.")
