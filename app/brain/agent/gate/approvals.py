"""Putting a choice to the owner, as buttons, and waiting for the answer."""

import json
import time
from collections.abc import Mapping
from contextlib import closing

from brain.home import Home
from brain.store import Store, outbox
from brain.store.origin import Address
from brain.store.turns import Turn

LAPSED = ""


async def ask(
    home: Home, turn: Turn, text: str, options: Mapping[str, str], *, takes_words: bool = False
) -> str:
    """Return the key of the option that was pressed, the owner's own words, or LAPSED."""
    store = home.store
    deadline = time.time() + home.settings.approval_timeout
    with store.transaction():
        number = store.insert(
            "approvals", turn_id=turn.id, options=json.dumps(options), takes_words=takes_words
        )
        buttons = [
            outbox.Button(label, f"answer {number} {place}")
            for place, label in enumerate(options.values())
        ]
        rows = [[button] for button in buttons] if takes_words else [buttons]
        outbox.send(store, turn.origin, text, reply_to=turn.reply_to, buttons=rows)
        store.ring("session")
    with closing(home.bell(f"approval-{number}")) as bell:
        while (answer := store.get("approvals", number)["answer"]) is None:
            if time.time() < deadline:
                await bell.wait(deadline)
            else:
                lapse(home, turn, only=number)
    return str(answer)


def press(store: Store, presser: Address, number: str, place: str) -> str | None:
    """Only the first press of the user who was asked counts. Return the label, if it did."""
    with store.transaction():
        row = store.row(
            "SELECT approvals.id, options FROM approvals JOIN turns ON turns.id = turn_id"
            " WHERE approvals.id = ? AND answer IS NULL AND channel = ? AND chat = ?",
            number,
            *presser,
        )
        for index, (key, label) in enumerate(json.loads(row["options"]).items() if row else ()):
            if row and str(index) == place:
                settle(store, row["id"], key)
                return str(label)
    return None


def open_question(store: Store, turn: Turn) -> int | None:
    """The question, if there is one, that the owner's next message would answer."""
    number: int | None = store.value(
        "SELECT id FROM approvals WHERE turn_id = ? AND answer IS NULL AND takes_words", turn.id
    )
    return number


def settle(store: Store, number: int, answer: str) -> None:
    store.update("approvals", number, answer=answer)
    store.ring(f"approval-{number}")


def lapse(home: Home, turn: Turn, *, only: int | None = None, tell: bool = True) -> None:
    """Deny what the turn still waits for."""
    store = home.store
    with store.transaction():
        rows = store.rows("SELECT id FROM approvals WHERE turn_id = ? AND answer IS NULL", turn.id)
        numbers = [row["id"] for row in rows if only in (None, row["id"])]
        for number in numbers:
            settle(store, number, LAPSED)
        if numbers and tell:
            text = home.i18n.gettext("My question has lapsed unanswered, so I took it as a no.")
            outbox.send(store, turn.origin, text)
