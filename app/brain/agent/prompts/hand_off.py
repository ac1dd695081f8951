"""Tells a new conversation of the latest exchanges, from our own records and with no request."""

from collections.abc import Iterator, Sequence

from brain.agent.prompts.outside_text import owner_text
from brain.store import Store
from brain.store.turns import Turn, Turns
from brain.text import one_line, shorten
from brain.vault.journal import Action, Journal

# The characters for each side of an exchange, the latest first. "Yes, do that" means the latest.
ROOMS = (4000, 600, 300, 300, 300)
RECEIPT_MAX_CHARS = 400
MAX_RECALLED, RECALLED_MAX_CHARS = 10, 8000


def hand_off(store: Store, turns: Turns) -> str:
    """Return the latest exchanges with no outside text, since a new conversation is clean."""
    latest = zip(reversed(turns.hand_off(len(ROOMS))), ROOMS, strict=False)
    return "\n".join(["\n".join(_exchange(store, *each)) for each in latest][::-1])


def in_full(turns: Sequence[Turn]) -> str:
    sides = (side for turn in turns for side in (turn.prompt, f"You: {turn.reply}"))
    return "\n\n".join(shorten(side, RECALLED_MAX_CHARS) for side in sides)


def _exchange(store: Store, turn: Turn, room: int) -> Iterator[str]:
    """Yield a turn's lines. Of a mixed one, only the owner's words and the receipt."""
    if said := owner_text(store, turn) if turn.outside else turn.prompt:
        yield f"Owner: {_ends(said, room)}"
    if turn.outside:
        yield "You: (left out)"
    elif turn.reply:
        yield f"You: {_ends(turn.reply, room)}"
    changes = Journal(store).changes(turn.changeset)
    done = (f"job {c.path}" if c.action is Action.JOB else f"{c.action} {c.path}" for c in changes)
    if receipt := "; ".join(dict.fromkeys(done)):
        yield f"Done: {shorten(receipt, RECEIPT_MAX_CHARS)}"


def _ends(text: str, room: int) -> str:
    """Put a text on one line, and cut it in the middle: a question or an offer comes last."""
    line = one_line(text)
    return line if len(line) <= room else f"{line[: room // 2]} (…) {line[-room // 2 :]}"
