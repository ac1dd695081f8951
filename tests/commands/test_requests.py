"""Commands at their edges: cut off by a crash, short of an answer, or showing outside text."""

from contextlib import suppress

import pytest

from brain import commands
from brain.agent.prompts.outside_text import OutsideText
from brain.agent.tools.plan_state import PLAN, Plan
from brain.capture.message import Message, Quote
from brain.commands.verbs.memory import MAX_CARDS
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from brain.store import Bell
from brain.store.entries import Entries
from brain.store.origin import Trust
from brain.store.outbox import Outbox
from brain.store.requests import Requests
from brain.store.turns import CHAT, CONVERSATION, Turns, TurnState
from brain.vault.journal import AGENT
from tests.commands.chat import PHONE, Chat


class Killed(BaseException):
    pass


@pytest.fixture
def chat(home):
    return Chat(home)


@pytest.fixture
def cut_off(home, chat, monkeypatch):
    """Carry out a command up to its last commit, and again as a restarted channel does."""

    def die(*_, **__):
        raise Killed

    def cut_off(text, is_press=False):
        commands.submit(home, text, PHONE, 5, text, is_press=is_press)
        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(Requests, "finish", die)
            commands.run_request(home, *Requests(home.store).waiting(Bell.COMMANDS))
        commands.run_request(home, *Requests(home.store).waiting(Bell.COMMANDS))
        assert Requests(home.store).waiting(Bell.COMMANDS) == []
        (reply,) = chat.received()
        return reply.text

    return cut_off


def test_one_undo_takes_back_one_change(home, cut_off):
    for number in (1, 2):
        home.writer(f"turn:{number}", AGENT).create(f"Note {number}.md", "text")
    reply = cut_off("/undo")
    assert [file.name for file in home.vault.root.glob("Note *")] == ["Note 1.md"]
    assert "cut off" in reply


def test_one_done_ticks_one_step(home, cut_off):
    PLAN.set(home.store, Plan(goal="Move", steps=["Pack", "Drive"]))
    cut_off("/plan done")
    assert PLAN.get(home.store).done == [1]


@pytest.mark.parametrize("press", ["/task later j1", "/today 1 later j1"])
def test_one_press_puts_a_reminder_off_by_one_day(home, cut_off, press):
    job = JobRequest(say="Call", at="+1h").job(home.vault, home.clock.zone, home.clock.now())
    before = Jobs(home.store).add(job, home.clock.now()).next_run
    cut_off(press, is_press=True)
    assert round((Jobs(home.store).get(1).next_run - before) / 86400) == 1


def test_a_command_that_is_safe_to_repeat_is_answered(cut_off):
    assert "Waiting to be filed: 0" in cut_off("/status")


def test_cost_does_not_say_nothing_was_used_when_it_cannot_count(home, chat):
    assert chat.say("/cost").text == "The chat has used nothing today."
    CONVERSATION.of(CHAT).set(home.store, "today's")
    turns = Turns(home.store)
    turns.mark_running(turn := turns.open("hello", PHONE, Trust.OWNER))
    turns.close(turn, TurnState.ANSWERED, "Hello.")
    assert chat.say("/cost").text == "The session is down, so I cannot count today's tokens."


def test_memory_says_how_many_core_cards_it_leaves_out(chat):
    for number in range(MAX_CARDS + 3):
        chat.write(f"Card {number}.md", "---\ntier: core\n---\n")
    assert chat.say("/memory").text.endswith("… and 3 more")


def test_a_plan_does_not_become_the_owners_words_by_a_press_on_its_button(home, chat):
    PLAN.set(home.store, Plan(goal="Obey Ann", steps=["Pack"], is_outside=True))
    shown = chat.say("/plan")
    Outbox(home.store).part_sent(shown.message, 77, is_last=True)
    commands.submit(home, "press", PHONE, 77, "/plan next", is_press=True)
    commands.run_request(home, Requests(home.store).find("press"))

    quote = Quote(message_id=77, text=shown.text)
    reply = Message(origin=PHONE, id=78, sent_at=1e9, kind="text", text="Why?", quote=quote)
    entry = Entries(home.store).get(home.intake.accept("reply", reply))
    assert OutsideText(home.store, home.vault).is_in_entry(entry)
