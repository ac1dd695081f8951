"""A conversation keeps its prefix while the cache holds, and is left once that has lapsed."""

import json
from datetime import UTC, datetime

import pytest

from tests.e2e.outside_world import ANN, Turn
from tests.fakes.model import reply, tool
from tests.fakes.server import wait_for
from tests.install import Install

OFFER = "I could merge the two. " + "Here is why. " * 200 + "Shall I merge Plan A into Plan B?"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    # It is noon there, so the day's own renewal does not come between.
    zone = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
    with Install(tmp_path_factory.mktemp("brain"), AUTO_MEMORY="false", TZ=zone) as brain:
        brain.project = brain.add_workspace()
        yield brain.start()


@pytest.fixture(autouse=True)
def clean_start(brain):
    brain.say("/clear")


def after(brain, minutes, words):
    """Say something after a silence, and return the request."""
    brain.query("UPDATE turns SET closed_at = closed_at - ?", minutes * 60)
    brain.say(words)
    return brain.model.asks[-1]


def test_a_new_conversation_knows_what_yes_is_to(brain):
    made = tool("write_note", path="Plan A", content="A plan.")
    brain.model.on("Two plans", reply(OFFER, made))
    brain.say("Two plans")
    ask = after(brain, 61, "Yes, do that")
    assert not ask.mentions("] Two plans")
    for part in ("Two plans", OFFER, "create Plan A.md"):
        assert part in ask.system
    assert after(brain, 59, "And more").mentions("] Yes, do that")
    wait_for(lambda: "3000 tokens in" in brain.say("/cost")["text"])


def test_the_cache_lasts_as_long_as_the_provider_says(brain):
    brain.model.cache_ttl = "5m"
    brain.say("First words")
    wait_for(lambda: brain.query("SELECT 1 FROM facts WHERE value LIKE '%_seconds\": 300%'"))
    assert after(brain, 4, "Soon after").mentions("] First words")
    assert not after(brain, 6, "Later").mentions("] First words")
    brain.model.cache_ttl = "1h"


def test_outside_text_stays_behind_until_the_model_asks_for_it(brain):
    Turn(brain, reply="She offers a medlar.").say(forward_origin=ANN).finish()
    assert "medlar" not in json.dumps(after(brain, 61, "Hello").body)
    remember = tool("append_note", path="MEMORY.md", text="- Likes tea")
    assert not Turn(brain, remember).say().finish().questions
    turn = Turn(brain, tool("history"), remember).say().finish()
    assert "She offers a medlar." in turn.results[0]
    assert len(turn.questions) == 1


def test_a_question_about_outside_text_keeps_its_conversation(brain):
    Turn(brain, reply="Shall I accept her medlar?").say(forward_origin=ANN).finish()
    assert after(brain, 61, "Yes, please").mentions("Shall I accept her medlar?")


def test_work_on_code_and_a_resumed_conversation_are_kept(brain):
    Turn(brain, tool("Glob", pattern="*", path=str(brain.project)), words="Look").say().finish()
    assert after(brain, 61, "Go on").mentions("] Look #")

    brain.say("/clear")
    brain.say("The old talk")
    [(old,)] = brain.query("SELECT conversation FROM turns ORDER BY id DESC LIMIT 1")
    assert not after(brain, 61, "A new talk").mentions("] The old talk")
    brain.say(f"/resume {old}")
    assert after(brain, 61, "Back again").mentions("] The old talk")


def test_the_prefix_is_unchanged_across_a_restart(brain):
    brain.model.on("Before", reply("Filed.", tool("write_note", path="Kept", content="Text.")))
    brain.say("Before the restart")
    before = after(brain, 0, "Just before").blocks
    brain.wait_transcript("Just before")
    brain.stop()
    brain.write("MEMORY.md", "Changed meanwhile.")
    brain.write("projects/New.md", "---\ntype: project\nstatus: active\n---\n")
    brain.start()
    assert after(brain, 0, "After the restart").blocks[: len(before)] == before
