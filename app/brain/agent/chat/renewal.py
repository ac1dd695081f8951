"""Starts a new conversation each day, and whenever the provider's cache of the old one has lapsed.

The next request would pay in full for all that was said. A hand-off costs a fraction of that.
"""

from datetime import timedelta

from brain.agent.claude.usage import USAGE
from brain.agent.models.choice import ModelChoice
from brain.agent.session.session import Session
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.turns import CHAT, Turn

# A day's conversation begins after this hour, once the owner has been silent for a while.
NEW_DAY_HOUR, SILENCE_SECONDS = 4, 1800
QUESTION_MARKS = "?\uff1f\u061f"
# The day on which the conversation last started afresh.
_DAY = Fact[str]("chat:day", "", personal=True)


class Renewal:
    def __init__(
        self, settings: Settings, store: Store, models: ModelChoice, session: Session
    ) -> None:
        self._settings, self._store, self._models = settings, store, models
        self._turns, self._claude = session.turns, session.claude

    async def check(self) -> None:
        """Have the next turn begin a new conversation, if one is due. No turn may be open."""
        clock, last = self._store.clock, self._turns.last()
        silence = clock.now() - (last.closed_at or clock.now()) if last else float("inf")
        day = str((clock.local() - timedelta(hours=NEW_DAY_HOUR)).date())
        if silence > SILENCE_SECONDS and _DAY.get(self._store) != day:
            _DAY.set(self._store, day)
            self._claude.retire(forget=True)
        elif self._turns.has_others_turns() or (
            last and silence > self._cache_seconds and await self._may_leave(last)
        ):
            self._claude.retire(forget=True)

    @property
    def _cache_seconds(self) -> float:
        traits = self._models.model.traits
        reported = USAGE.of(CHAT).get(self._store).cache_seconds if traits.is_anthropic else None
        return self._settings.conversation_timeout or reported or traits.cache_seconds

    async def _may_leave(self, last: Turn) -> bool:
        """Whether there is a conversation, and the hand-off can stand in for it."""
        if not self._claude.has_conversation or self._claude.is_kept:
            return False
        # The hand-off leaves out a mixed turn's reply, so nothing would say what "yes" is to.
        if last.outside and any(mark in (last.reply or "") for mark in QUESTION_MARKS):
            return False
        return not await self._claude.has_background_work() and self._turns.last() == last
