"""Each fault of the model or its account gets its true reason, and costs no conversation."""

import json
from itertools import count

import pytest

from tests.capture.sending import replies, send, wait_ok
from tests.fakes import model
from tests.fakes.model import tool
from tests.fakes.server import wait_for
from tests.install import Install

NEW_ONE = "I have begun a new one"
_words = (f"password{number}x" for number in count())


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brain")
    (folder / "project").mkdir()
    settings = {"TURN_REQUESTS": "8", "WORKSPACE": str(folder / "project")}
    settings |= {"CRON_MAX_CONSECUTIVE_ERRORS": "1", "CRON_RETRY_SECONDS": "1"}
    with Install(folder, **settings) as brain:
        yield brain.start()


@pytest.fixture
def word(brain):
    """A word that only the conversation knows."""
    brain.say(f"remember {(word := next(_words))}")
    return word


def rejects(fragment, fault):
    """A provider that fails every request whose conversation holds this text."""
    return lambda ask: (
        (fault(ask) if callable(fault) else fault) if ask.mentions(fragment) else "OK"
    )


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (model.OVERLOADED, "overloaded or cannot be reached.\n529 Overloaded."),
        (model.SPEND_LIMIT, "regain access on 2027-02-01"),
        (model.NEW_TERMS, "Accept the provider's new terms"),
        (model.NO_BALANCE, "balance or spending limit is used up"),
        (model.BLOCKED_REGION, "does not seem to serve this machine's country"),
        (model.error(404, "not_found_error", "model: x"), "choose another with /model NAME"),
    ],
)
def test_a_fault_of_the_account_pauses_all_and_keeps_the_conversation(brain, word, fault, reason):
    seen, brain.model.outage = len(brain.telegram.sent), fault
    send(brain, f"during {reason}")
    assert reason in brain.telegram.wait_sent("filing has to wait", after=seen)["text"]
    brain.model.outage = None
    assert brain.query("SELECT 1 FROM entries WHERE failures") == []
    assert brain.say("/status")["text"].startswith("Waiting for the model's provider.")
    last = send(brain, "and another")
    send(brain, "/retry")
    wait_ok(brain, last)
    assert brain.model.asks[-1].mentions(word)
    brain.telegram.wait_sent("This is over now", after=seen)


def test_a_provider_that_cannot_be_reached_is_waited_for(brain, word):
    seen = len(brain.telegram.sent)
    brain.model.stop()
    message = send(brain, "while it is down")
    try:
        brain.telegram.wait_sent("cannot be reached", 90, after=seen)
    finally:
        brain.model.start()
    send(brain, "/retry")
    wait_ok(brain, message)
    assert brain.model.asks[-1].mentions(word)


def test_a_refusal_is_told_and_not_retried_and_leaves_the_conversation(brain, word):
    brain.model.outage = rejects("pathogens", model.refusal)
    assert "safeguards refused it" in brain.say("a note on pathogens")["text"]
    asked = len(brain.model.asks)
    assert [brain.say(text)["text"] for text in ("buy milk", "buy eggs")] == ["OK", "OK"]
    assert [ask.mentions(word) for ask in brain.model.asks[asked:]] == [True, True]
    brain.model.outage = None
    send(brain, "/retry")
    wait_for(lambda: not brain.query("SELECT 1 FROM entries WHERE state != 'filed'"))


def test_a_refusal_of_one_message_holds_up_none_that_came_with_it(brain):
    brain.model.outage = rejects("] on toxins", model.refusal)
    with brain.telegram.changed:
        refused, harmless = send(brain, "on toxins"), send(brain, "on gardens")
    wait_ok(brain, harmless)
    assert "safeguards refused it" in brain.telegram.wait_reply(refused)["text"]
    brain.model.outage = None
    send(brain, "/retry")
    wait_ok(brain, refused)


@pytest.mark.parametrize("status", [400, 500])
def test_a_message_that_always_fails_costs_no_conversation(brain, word, status):
    seen = len(brain.telegram.sent)
    brain.model.outage = rejects(f"] poison {status}", model.error(status))
    poison = send(brain, f"poison {status}")
    told = brain.telegram.wait_reply(poison)["text"]
    assert "could not file it" in told
    assert "The provider answered with an error." in told  # Its own words are only quoted.
    assert brain.say(f"harmless {status}")["text"] == "OK"
    assert brain.model.asked(f"harmless {status}")[-1].mentions(word)
    brain.model.outage = None
    send(brain, "/retry")
    wait_ok(brain, poison)
    assert brain.model.asks[-1].mentions(word)
    assert not any(NEW_ONE in sent["text"] for sent in brain.telegram.sent[seen:])


def test_a_conversation_that_is_at_fault_is_left_with_a_word(brain, word):
    seen = len(brain.telegram.sent)
    brain.model.outage = rejects(word, model.error(400, "invalid_request_error"))
    assert brain.say("in a spoilt conversation")["text"] == "OK"
    brain.model.outage = None
    brain.telegram.wait_sent(NEW_ONE, after=seen)


def test_a_conversation_that_cannot_be_resumed_is_left_with_a_word(brain, word):
    seen = len(brain.telegram.sent)
    transcripts = brain.runtime / "agent/.claude/projects"
    brain.wait_transcript(word)
    transcripts.rename(transcripts.with_name("lost"))
    brain.kill("claude")
    brain.telegram.wait_sent(NEW_ONE, after=seen)


def test_a_restart_keeps_the_system_prompt_of_its_conversation(brain, word):
    before = brain.model.asks[-1].body["system"][-1]
    brain.wait_transcript(word)
    brain.kill("claude")
    brain.say("after a restart")
    assert brain.model.asks[-1].body["system"][-1] == before


def test_an_empty_reply_is_not_done(brain):
    brain.model.on("call the dentist", [])
    message = send(brain, "remind me to call the dentist")
    assert "gave an empty answer" in brain.telegram.wait_reply(message)["text"]
    brain.model.on("call the dentist", "OK")
    send(brain, "/retry")
    wait_ok(brain, message)


def test_changes_without_a_reply_are_shown_as_that(brain):
    brain.model.on("wordless", tool("write_note", path="thoughts/Mute.md", content="x"), [])
    assert brain.say("wordless")["text"].startswith("The model gave no reply.\n\n🆕 Created")


@pytest.mark.parametrize(
    "calls",
    [
        [tool("edit_note", path="MEMORY.md", old="not there", new="x")],
        [tool("Read", wrong="parameter")],
        [tool("NoSuchTool")],
        [tool("search", query="one"), tool("search", query="two")],
    ],
)
def test_a_repeating_call_is_stopped_early(brain, calls):
    text = f"loop {next(_words)}"
    brain.model.on(text, lambda ask: calls[ask.round % len(calls)])
    assert "kept repeating the same call" in brain.say(text)["text"]
    assert brain.say("next")["text"] == "OK"
    assert len(brain.model.asked(text)) == len(calls) + 4


def test_a_long_turn_asks_before_it_goes_on(brain):
    note = tool("write_note", path="thoughts/Long.md", content="x")
    brain.model.on("endless", note, lambda ask: tool("search", query=f"word{ask.round}"))
    message = send(brain, "endless")
    brain.telegram.press(brain.telegram.wait_sent("so far: 8."), "Go on")
    brain.telegram.press(brain.telegram.wait_sent("so far: 16."), "Stop")
    assert "Created thoughts/Long.md" in brain.telegram.wait_sent("at request 16")["text"]
    brain.say("next")
    assert (len(brain.model.asked("endless")), len(replies(brain, message))) == (16, 3)


def test_work_in_a_workspace_may_go_further(brain):
    looks = [tool("Glob", pattern=f"*.{n}", path=str(brain.folder / "project")) for n in range(12)]
    brain.model.on("survey the code", *looks, "Surveyed.")
    assert brain.say("survey the code")["text"] == "Surveyed."


def states(brain, prompt):
    listed = json.loads(brain.cli("jobs", "list", "--json").stdout)
    return [job["state"] for job in listed if prompt in json.dumps(job)]


def test_no_fault_of_the_account_disables_a_job(brain):
    faults = [model.OVERLOADED, model.SPEND_LIMIT, model.NEW_TERMS, model.NO_BALANCE]
    runs = "SELECT count(*) FROM turns WHERE instr(prompt, 'Count the hens')"
    brain.model.on("Count the hens", lambda ask: [*faults, "Nine."][brain.query(runs)[0][0] - 1])
    brain.cli("jobs", "add", "--prompt", "Count the hens", "--at", "+1s")
    brain.telegram.wait_sent("Nine.", 90)


def test_a_refusal_disables_no_job(brain):
    brain.model.on("Count the germs", model.refusal)
    brain.cli("jobs", "add", "--prompt", "Count the germs", "--at", "+1s")
    assert "safeguards" in brain.telegram.wait_sent("Count the germs")["text"]
    assert states(brain, "Count the germs") == ["paused"]
