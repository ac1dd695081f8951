from brain.agent.chat.backlog import Backlog
from brain.agent.prompts.turn import context_for
from brain.channels.terminal.messages import capture
from brain.store.origin import Trust
from brain.store.turns import CHAT, Turns, TurnState
from brain.vault.journal import AGENT


def test_a_retry_is_told_what_the_next_turn_made_of_its_message_unasked(home):
    turns, backlog = Turns(home.store, CHAT), Backlog(home.store)
    first, second, third = (capture(home, text) for text in ("one", "two", "three"))

    def turn_for(*entries):
        turn = turns.open("prompt", home.owners.admin, Trust.OWNER)
        backlog.give(turn, entries)
        return turn

    turns.close(turn_for(first, second), TurnState.FAILED, "")
    for entry, note in ((first, "Two.md"), (third, "Unrelated.md")):
        turn = turn_for(entry)
        home.writer(turn.changeset, AGENT).create(note, "text")
        turns.close(turn, TurnState.ANSWERED, "Filed.")

    context = context_for(home.store, home.job_text, turn_for(second))
    assert "do not repeat them: create Two.md." in context
