"""Counts a turn's requests to the model, and says when the turn must end."""

import asyncio
import json
from collections.abc import Sequence

from brain.agent.claude.hooks import Cause, FinishedCall
from brain.agent.gate.questions import Questions
from brain.locales import Translator
from brain.settings import Settings
from brain.store.turns import CHAT, Turn
from brain.workspace.folders import Workspace

# A turn is stuck after this many requests in a row that only repeat a call and get the same result.
MAX_REPEATS = 4


class Budget:
    def __init__(self, settings: Settings, i18n: Translator, questions: Questions) -> None:
        self._settings, self._i18n, self._questions = settings, i18n, questions
        self._asking = asyncio.Lock()  # Subagents wait for the same answer.
        self._begin(None)

    def _begin(self, turn: Turn | None) -> None:
        self._turn = turn.id if turn else None
        self._requests = self._agreed = self._repeats = 0
        self._seen: set[int] = set()
        # Nobody watches a job, and the nightly pass files many entries in one turn.
        self._is_long = turn is not None and turn.session != CHAT
        self._verdict: tuple[Cause, str] | None = None

    async def spend(
        self, turn: Turn, calls: Sequence[FinishedCall], *, in_workspace: bool
    ) -> tuple[Cause, str] | None:
        """Count the request that made these calls; return why there must be no other, if so."""
        if turn.id != self._turn:
            self._begin(turn)
        self._is_long = self._is_long or in_workspace
        async with self._asking:
            self._verdict = self._verdict or self._repeating(calls) or await self._over(turn)
            return self._verdict

    def _repeating(self, calls: Sequence[FinishedCall]) -> tuple[Cause, str] | None:
        outcomes = {hash(_as_text(c.tool_name, c.tool_input, c.tool_response)) for c in calls}
        self._repeats = self._repeats + 1 if outcomes <= self._seen else 0
        self._seen |= outcomes
        if self._repeats < MAX_REPEATS:
            return None
        text = self._i18n.gettext("The model kept repeating the same call, so I stopped it.")
        return Cause.REPEATING, text

    async def _over(self, turn: Turn) -> tuple[Cause, str] | None:
        i18n, settings = self._i18n, self._settings
        self._requests += 1
        allowed = settings.turn_requests
        if self._is_long:
            allowed = max(allowed, settings.workspace_turn_requests)
        if (count := self._requests) < self._agreed + allowed:
            return None
        text = i18n.gettext("Requests to the model so far: {count}. Shall I go on?", count=count)
        options = {"allow": i18n.gettext("Go on"), "deny": i18n.gettext("Stop")}
        if await self._questions.ask(turn, text, options) == "allow":
            self._agreed = count
            return None
        return Cause.OVER_BUDGET, i18n.gettext("I stopped at request {count}.", count=count)


def touches_workspace(settings: Settings, calls: Sequence[FinishedCall]) -> bool:
    given = _as_text(*(call.tool_input for call in calls))
    return any(str(folder) in given for folder in Workspace(settings).folders)


def _as_text(*values: object) -> str:
    return json.dumps(values, ensure_ascii=False, sort_keys=True)
