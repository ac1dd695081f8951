"""Puts a choice to the owner as buttons, and waits for the answer."""

from collections.abc import Mapping, Sequence
from contextlib import closing

from brain.locales import Translator
from brain.store import Bell, Store
from brain.store.approvals import LAPSED, Approvals
from brain.store.outbox import Button, Outbox
from brain.store.turns import Turn


class Questions:
    def __init__(self, store: Store, i18n: Translator, timeout: float) -> None:
        self._store, self._i18n, self._timeout = store, i18n, timeout
        self._approvals, self._outbox = Approvals(store), Outbox(store)

    async def ask(
        self,
        turn: Turn,
        text: str,
        options: Mapping[str, str],
        *,
        takes_words: bool = False,
        details: str | None = None,
    ) -> str:
        """Return the key of the option that was pressed, the owner's own words, or LAPSED."""
        store = self._store
        deadline = store.clock.now() + self._timeout
        with store.transaction():
            number = self._approvals.add(turn, options, takes_words)
            labels = enumerate(options.values())
            buttons = [Button(label, f"answer {number} {place}") for place, label in labels]
            rows = [[button] for button in buttons] if takes_words else [buttons]
            self._outbox.send(
                turn.address,
                text,
                reply_to=turn.reply_to,
                buttons=rows,
                approval=number,
                details=details,
            )
            store.ring(Bell.SESSION)
        with closing(store.listen(Bell.APPROVAL, number)) as listener:
            while (answer := self._approvals.get(number).answer) is None:
                if store.clock.now() < deadline:
                    await listener.wait(deadline)
                else:
                    self.lapse(turn, only=number)
        return answer

    async def ask_for_agent(self, turn: Turn, text: str, options: Sequence[str]) -> str | None:
        """Put the agent's own question. Return None if it goes unanswered."""
        text += "\n\n" + self._i18n.gettext("Press a button, or write your answer.")
        answer = await self.ask(turn, text, {each: each for each in options}, takes_words=True)
        return None if answer == LAPSED else answer

    def lapse(self, turn: Turn, *, only: int | None = None, tell: bool = True) -> None:
        """Deny what the turn still waits for."""
        with self._store.transaction():
            asked = self._approvals.of_turn(turn)
            numbers = [each.id for each in asked if each.answer is None and only in (None, each.id)]
            for number in numbers:
                self._approvals.answer(number, LAPSED)
            if numbers and tell:
                text = self._i18n.gettext(
                    "My question has lapsed unanswered, so I took it as a no."
                )
                self._outbox.send(turn.address, text)
