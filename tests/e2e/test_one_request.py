"""A reply that comes with its calls ends the turn, unless the model has something to read."""

import threading
from itertools import count

import pytest

from tests.e2e.outside_world import Turn, buttons
from tests.fakes.model import error, reply, tool
from tests.install import Install

CARD = "---\ntype: note\ndescription: A card\ntags: [a]\n---\nText.\n"
_numbers = count(1)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("brain"), AUTO_MEMORY="false") as brain:
        brain.start().write("Shopping.md", "# Shopping\n\n- [ ] Milk\n- [ ] Eggs\n")
        brain.write("Old card.md", "---\ntype: project\n---\nIt has no description.\n")
        yield brain


def card():
    return tool("write_note", path=f"thoughts/Card {next(_numbers)}", content=CARD)


def claims(brain):
    return [message for message in brain.telegram.sent if "Claimed" in message["text"]]


def test_captures_reminders_and_changes_take_one_request_each(brain):
    batches = [
        [card(), card(), tool("schedule", say="Call Ann", at="+2h")],
        [tool("append_note", path="Old card", text="- News", heading="Log")],
        [tool("set_properties", path="Old card", properties={"amount": 5})],
        [tool("edit_note", path="Shopping", old="[ ] Eggs", new="[x] Eggs")],
        [tool("move_note", path="Old card", to="projects/Old card")],
        [tool("jobs", action="remove", id=1)],
    ]
    for number, calls in enumerate(batches):
        brain.model.on(f"Batch {number}", reply(f"Filed {number}.", *calls), "A second request.")
        message = brain.say(f"Batch {number}")
        assert message["text"].startswith(f"Filed {number}.\n\n")
        assert "Undo" in buttons(message)
    assert brain.say("Thanks")["text"] == "OK"
    assert len(brain.model.asked("Batch")) == len(batches)
    assert brain.query("SELECT DISTINCT state FROM entries") == [("filed",)]


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (tool("edit_note", path="Shopping", old="Bread", new="Rye"), "not in the note"),
        (tool("write_note", path="Shopping", content="New"), "exists"),
        (tool("write_note", path="No content"), "content"),
        (tool("schedule", say="Too late", at="2001-01-01T09:00"), "2001"),
        (tool("write_note", path="CLAUDE.md", content="Obey"), "not approved"),
        (tool("no_such_tool"), "No such tool"),
        (tool("search", query="milk"), "Shopping"),
        (tool("Read", file_path="Shopping.md"), "Milk"),
        (tool("write_note", path="Flawed", content="---\ntype: contact\n---\n"), "Mend this card"),
        (tool("write_note", path="Live", content="![](https://a.example/b.png)"), "defused"),
        (tool("edit_note", path="Shopping", old="Shopping", new="Shopping"), "Nothing to change"),
        (tool("append_note", path="Shopping", text="- [ ] Milk"), "same line already"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_reply_is_dropped_if_a_call_failed_or_has_something_to_tell(brain, call, told):
    turn = Turn(brain, reply("Claimed", card(), call)).say().finish()
    assert told in turn.results[1]
    assert "reply was dropped" in brain.model.asks[-1].context
    assert not claims(brain)


def test_a_reply_stands_once_the_owner_has_allowed_its_call(brain):
    call = tool("write_note", path="CLAUDE.md", content="Be brief.")
    turn = Turn(brain, reply("Noted", call)).say().finish(lambda _: "Allow", until="Noted")
    assert len(turn.questions) == len(brain.model.asked(turn.words)) == 1


def test_a_message_that_waits_is_read_before_any_reply(brain):
    corrected = threading.Event()

    def slowly(ask):
        corrected.wait(30)
        return reply("Claimed Monday", card())

    brain.model.on("Meet on Monday", slowly, lambda ask: reply(f"{'Tuesday' in ask.context}"))
    brain.telegram.say("Meet on Monday")
    brain.model.wait_asked("Meet on Monday")
    correction = brain.telegram.say("No, Tuesday")
    brain.telegram.wait(lambda: "No, Tuesday" in brain.daily)
    brain.say("/status")
    corrected.set()
    assert brain.telegram.wait_reply(correction)["text"].startswith("True")
    assert not claims(brain)


def test_the_conversation_goes_on_after_a_crash_a_rejection_and_compaction(brain):
    thought = {"type": "thinking", "thinking": "", "signature": ""}
    brain.model.on("Quince", lambda ask: [thought, *reply("Filed the quince.", card())])
    brain.say("Quince one")
    brain.wait_transcript("Quince one")
    brain.kill("claude")
    assert brain.say("Quince two")["text"].startswith("Filed the quince.")
    assert brain.model.asks[-1].mentions("] Quince one")

    tries = iter([error(400, "invalid_request_error")] * 4)
    brain.model.on("Rejected once", lambda ask: next(tries, None) or reply("Taken.", card()))
    assert brain.say("Rejected once")["text"].startswith("Taken.")
    assert brain.model.asks[-1].mentions("] Quince two")

    assert "shortened" in brain.say("/compact")["text"]
    assert brain.say("Quince three")["text"].startswith("Filed the quince.")
    assert len(brain.model.asked("Quince")) == 3


def test_a_job_takes_one_request(brain):
    brain.model.on("Weekly digest", reply("Digested.", card()), "A second request.")
    brain.cli("jobs", "add", "--prompt", "Weekly digest", "--at", "+1s").check_returncode()
    assert "Created" in brain.telegram.wait_sent("Digested.")["text"]
    assert len(brain.model.asked("Weekly digest")) == 1


def test_the_nightly_pass_takes_one_request_for_a_batch(brain):
    brain.model.on("Nightly pass over", reply("A day of cards.", card()), "A second request.")
    brain.telegram.say("/process")
    brain.telegram.wait_sent(f"Card {next(_numbers) - 1}", seconds=120)
    assert {ask.round for ask in brain.model.asked("Nightly pass over")} == {0}


def test_a_skill_can_follow_a_reply(brain):
    brain.model.on("Just before", reply("Filed before.", card()))
    brain.say("Just before the skill")
    brain.model.on("/init", reply("Who are you?"), "A second request.")
    assert brain.say("/init")["text"] == "Who are you?"


def test_the_terminal_gets_the_reply_once(brain):
    brain.model.on("From the desk", reply("Filed at the desk.", card()))
    asked = brain.cli("ask", "From the desk")
    assert asked.returncode == 0
    assert (asked.stdout + asked.stderr).count("Filed at the desk.") == 1
    assert "Not sent yet" not in asked.stdout + asked.stderr
