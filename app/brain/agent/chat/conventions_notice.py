"""Tells the owner and the agent once a vault proves to have conventions of its own."""

import asyncio

from brain.agent.prompts.card_types import card_types
from brain.agent.prompts.properties import INDEXING_MAX_BYTES
from brain.agent.session.process import ClaudeProcess
from brain.alerts import Alerts
from brain.locales import Translator
from brain.memory.conventions.card_types import MIN_NOTES, Conventions
from brain.memory.conventions.describe import in_words
from brain.memory.index.database import Index

_TOPIC = "ways"


class ConventionsNotice:
    def __init__(
        self, index: Index, i18n: Translator, alerts: Alerts, claude: ClaudeProcess
    ) -> None:
        self._index, self._i18n, self._alerts, self._claude = index, i18n, alerts, claude
        self._files = -MIN_NOTES  # How many the vault had at the last look.

    async def check(self) -> None:
        """Tell the owner once, and the agent if it does not know yet. No turn may be open."""
        if not self._alerts.told(_TOPIC) and (found := await asyncio.to_thread(self._look)):
            for_owner, for_agent = found
            if not self._claude.was_told(for_agent):
                self._claude.renew_brief()
            self._alerts.tell_once(_TOPIC, {"learnt": for_owner})

    def _look(self) -> tuple[str, str] | None:
        index = self._index
        if not index.refresh_quickly(INDEXING_MAX_BYTES, patient=self._files < 0):
            return None
        files = index.rows("SELECT count(*) FROM notes", refresh=False)[0][0]
        if abs(files - self._files) < MIN_NOTES:
            return None
        self._files, conventions = files, Conventions(index)
        if conventions.are_ours:
            return None
        return in_words(conventions, self._i18n), card_types(conventions)
