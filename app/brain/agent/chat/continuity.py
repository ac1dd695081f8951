"""Keeps the conversation through faults, and tells the owner whenever it cannot.

A rejected request does not say whether the message or the conversation is at fault. So an entry
that was rejected twice is tried once in a new conversation. Only if that works is the old one left.
"""

from collections.abc import Sequence

from brain.agent.claude.hooks import Cause
from brain.agent.session.session import Session
from brain.locales import Translator
from brain.store import Store
from brain.store.entries import Entry
from brain.store.facts import Fact
from brain.store.origin import Address
from brain.store.outbox import Outbox
from brain.store.turns import CHAT, CONVERSATION, Turn

# An entry's id for each time that it was rejected, since the last answer.
_REJECTED = Fact[list[int]]("chat:rejected", [], personal=True)
# The conversation to go back to, while an entry is tried apart from it.
_SET_ASIDE = Fact[str | None]("chat:set aside", None, personal=True)
_LIVE = CONVERSATION.of(CHAT)


class Continuity:
    def __init__(self, store: Store, i18n: Translator, session: Session) -> None:
        self._store, self._i18n, self._session = store, i18n, session

    async def make_ready(self, batch: Sequence[Entry]) -> bool:
        """Do as `Session.make_ready`, in the conversation that this batch belongs in."""
        store = self._store
        if not batch or _REJECTED.get(store).count(batch[0].id) != 2:
            self.go_back()
        elif not _SET_ASIDE.get(store) and (live := _LIVE.get(store)):
            with store.transaction():
                _SET_ASIDE.set(store, live)
                self._session.claude.retire(forget=True)
        wanted = _LIVE.get(store)
        try:
            return await self._session.make_ready()
        finally:
            if wanted and not _LIVE.get(store):
                self._tell_of_loss(wanted)

    def answered(self, turn: Turn) -> None:
        _REJECTED.clear(self._store)
        if left := _SET_ASIDE.get(self._store):
            _SET_ASIDE.clear(self._store)
            self._tell_of_loss(left, turn.address)

    def failed(self, entries: Sequence[Entry], cause: Cause) -> None:
        if cause is Cause.REJECTED:
            rejected = [*_REJECTED.get(self._store), *(entry.id for entry in entries)]
            _REJECTED.set(self._store, rejected)
        self.go_back()

    def go_back(self) -> None:
        """Return to the conversation that was set aside, if one was."""
        if kept := _SET_ASIDE.get(self._store):
            with self._store.transaction():
                _SET_ASIDE.clear(self._store)
                _LIVE.set(self._store, kept)
                self._session.claude.retire()

    def _tell_of_loss(self, conversation: str, to: Address | None = None) -> None:
        # With no answer in it, there was nothing to lose.
        for last in self._session.turns.exchanges(conversation, 1):
            text = self._i18n.gettext(
                "I could not carry on our conversation, so I have begun a new one. I remember "
                "only your last few messages. Your notes are as they were."
            )
            Outbox(self._store).send(to or last.address, text)
