"""The `approvals` table: choices put to the owner as buttons, and their answers."""

import json
from collections.abc import Mapping

from pydantic import Json

from brain.store import Bell
from brain.store.origin import Address
from brain.store.table import ChatRecord, Table
from brain.store.turns import Turn

# The answer to a question that nobody answered in time.
LAPSED = ""


class Approval(ChatRecord, frozen=True):
    turn_id: int
    options: Json[dict[str, str]]  # Each answer, and the label of its button.
    takes_words: bool  # The owner may also type an answer.
    answer: str | None  # None while it is open.


class Approvals(Table[Approval]):
    name, record = "approvals", Approval

    def add(self, turn: Turn, options: Mapping[str, str], takes_words: bool) -> int:
        return self._insert(
            turn_id=turn.id,
            **turn.address._asdict(),
            options=json.dumps(options),
            takes_words=takes_words,
        )

    def of_turn(self, turn: Turn) -> list[Approval]:
        return self._select("turn_id = ? ORDER BY id", turn.id)

    def open_in(self, chat: Address) -> list[Approval]:
        return self._select("answer IS NULL AND channel = ? AND chat = ? ORDER BY id", *chat)

    def answer(self, approval_id: int, answer: str) -> None:
        self._update(approval_id, answer=answer)
        self._store.ring(Bell.APPROVAL, approval_id)

    def press(self, presser: Address, approval_id: int, place: int) -> str | None:
        """Take the first press of the user who was asked; return the button's label if it is."""
        with self._store.transaction():
            asked = self._first("id = ? AND answer IS NULL", approval_id)
            if not asked or asked.address != presser or place >= len(asked.options):
                return None
            answer, label = list(asked.options.items())[place]
            self.answer(asked.id, answer)
            return label
