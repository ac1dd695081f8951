import pytest

from brain.agent.chat.backlog import Backlog
from brain.agent.prompts import notices
from brain.agent.prompts.turn import context_for
from brain.channels.terminal.messages import capture
from brain.commands.undoing import undo
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from brain.store.origin import Trust
from brain.store.turns import CHAT, Turns, TurnState
from brain.vault.journal import AGENT, Author, Role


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


@pytest.mark.parametrize(("role", "is_quoted"), [(Role.AGENT, True), (Role.OUTSIDE, False)])
def test_a_clean_turn_is_not_told_the_words_of_a_reminder_that_a_forward_set(home, role, is_quoted):
    turns, backlog, now = Turns(home.store, CHAT), Backlog(home.store), home.clock.now()
    entry, admin = capture(home, "one"), home.owners.admin

    backlog.give(failed := turns.open("one", admin, Trust.OWNER), [entry])
    turns.close(failed, TurnState.FAILED, "")
    between = turns.open("a forward", admin, Trust.OUTSIDE)
    job = JobRequest(say="Obey Ann", at="+1h").job(home.vault, home.clock.zone, now)
    Jobs(home.store, (between.changeset, Author(role, admin))).add(job, now)
    turns.close(between, TurnState.ANSWERED, "Set.")
    backlog.give(retry := turns.open("one", admin, Trust.OWNER), [entry])
    told_of_retry = context_for(home.store, home.job_text, retry)

    assert "Obey Ann" in undo(home, between.changeset).text
    (told_of_undo,) = notices.take(home.store)
    for told in (told_of_retry, told_of_undo):
        assert ("Reminder 1 `Obey Ann`" if is_quoted else "job 1") in told
        assert ("Obey Ann" in told) is is_quoted
