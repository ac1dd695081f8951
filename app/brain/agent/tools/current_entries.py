"""Finds the open turn's own messages in the index, so that a search can leave them out."""

from brain.agent.tools.base import ToolContext
from brain.memory.index import views
from brain.store.entries import Entries
from brain.store.origin import Trust
from brain.store.turn_entries import TurnEntries
from brain.store.turns import Turns
from brain.vault.markdown import daily


def current_entries(context: ToolContext) -> dict[views.Entry, int]:
    """Return the owner's messages of this turn, each with its last line.

    A question is no part of its answer.
    """
    store, found = context.store, dict[views.Entry, int]()
    turn = Turns(store).current()
    if turn is None or turn.changeset != context.writer.changeset:
        return {}
    for number in dict.fromkeys(told.entry_id for told in TurnEntries(store).of_turn(turn.id)):
        entry = Entries(store).get(number)
        if entry.trust is not Trust.OWNER:
            continue
        written = daily.format_entry(store.clock.local(entry.sent_at), entry.kind, entry.text)
        time, kind, text, _ = daily.entries(written)[0]
        where = "path = ? AND time = ? AND kind = ? ORDER BY line DESC"
        for row in views.entries(context.index, where, entry.note, time, kind, refresh=False):
            # A task may have been added under it since.
            if f"{row.text}\n".replace("\r", "").startswith(f"{text}\n") and row not in found:
                found[row] = row.line + written.strip().count("\n")
                break
    return found
