"""Watching a turn, steering it and stopping it."""

import threading

import pytest

from tests.fakes.model import tool
from tests.fakes.server import wait_for
from tests.fakes.telegram import OWNER, STRANGER
from tests.install import Install, alive


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    # Otherwise a Russian stop word would switch the replies to Russian.
    with Install(tmp_path_factory.mktemp("brain"), BRAIN_LANG="en") as brain:
        yield brain.start()


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


def wait_written(brain):
    wait_for(lambda: not brain.telegram.pending)
    wait_for(lambda: not brain.query("SELECT 1 FROM entries WHERE written < revision"))


def test_a_slow_reply_is_shown_silently_and_a_message_during_it_gets_its_own_turn(brain, release):
    def stream(ask):
        yield "Once **upon** a time\n\n"
        release.wait(60)
        yield "The end."

    brain.model.on("tell a story", stream)
    brain.model.on("one more thing", "Noted too.")
    story = brain.telegram.say("tell a story")
    assert brain.telegram.wait_silent("Once upon a time")["text"].endswith("⏳ Working…")
    assert brain.telegram.calls["sendChatAction"]
    assert not brain.telegram.calls["sendMessageDraft"]

    late = brain.telegram.say("one more thing")
    wait_written(brain)
    release.set()
    assert brain.telegram.wait_reply(story)["text"] == "Once upon a time\n\nThe end."
    assert brain.telegram.wait_reply(late)["text"] == "Noted too."
    brain.telegram.wait(lambda: not brain.telegram.silent)


def test_text_steers_a_running_turn_and_a_forward_waits(brain, release):
    read = tool("Read", file_path=str(brain.vault / "MEMORY.md"))
    brain.model.on("plan the trip", lambda ask: release.wait(60) and read, "Planned.")
    brain.telegram.say("plan the trip")
    brain.model.wait_asked("plan the trip")
    forward = brain.telegram.forward("cancel the trip")
    steer = brain.telegram.say("make it by train")
    wait_written(brain)
    release.set()

    assert brain.telegram.wait_reply(steer)["text"] == "Planned."
    steered = brain.model.wait_asked("plan the trip", round=1)
    assert steered.mentions("make it by train")
    assert not steered.mentions("cancel the trip")
    assert brain.telegram.wait_reply(forward)["text"] == "OK"
    assert len(brain.telegram.replies_to(steer)) == 1


@pytest.mark.parametrize("word", ["Stop", "/stop", "СТОП", "dur", "to‘xta!"])
def test_a_stop_before_the_first_token_ends_the_turn_and_leaves_no_trace(brain, release, word):
    brain.model.on(f"ponder {word}", lambda ask: release.wait(60) and "Too late.")
    slow = brain.telegram.say(f"ponder {word}")
    brain.model.wait_asked(f"ponder {word}")
    brain.telegram.say(word)
    assert brain.telegram.wait_reply(slow)["text"] == "Stopped."

    assert brain.say("next please")["text"] == "OK"
    assert brain.model.asks[-1].words == "next please"
    assert len(brain.model.asked(f"ponder {word}")) == 1


def test_a_stop_word_with_nothing_running_is_a_message(brain):
    assert brain.say("stop")["text"] == "OK"
    assert brain.say("/stop")["text"] == "Nothing is running."


def test_long_work_is_shown_and_the_stop_button_ends_it_with_a_receipt(brain):
    pid_file = brain.folder / "sleeper"
    note = tool("write_note", path="thoughts/Half.md", content="half")
    brain.model.on("take ages", note, tool("Bash", command=f"echo $$ >{pid_file}; exec sleep 300"))
    slow = brain.telegram.say("take ages")
    brain.telegram.press(brain.telegram.wait_sent("sleep 300"), "Allow")
    status = brain.telegram.wait_silent("Using Bash")
    sleeper = int(wait_for(lambda: pid_file.exists() and pid_file.read_text()))

    for user in (STRANGER, OWNER):
        assert alive(sleeper)
        press = brain.telegram.press(status, "Stop", user)
        brain.say("/status")
    stopped = brain.telegram.wait_sent("Stopped.\n\n🆕 Created thoughts/Half.md")
    assert stopped in brain.telegram.replies_to(slow)
    wait_for(lambda: not alive(sleeper))
    answered = brain.telegram.calls["answerCallbackQuery"]
    wait_for(lambda: press in [each["callback_query_id"] for each in answered])


def test_the_reply_of_a_background_task_is_delivered(brain):
    flag = brain.folder / "go"
    job = tool("Bash", command=f"until [ -e {flag} ]; do sleep 0.1; done", run_in_background=True)
    brain.model.on("in the background", job, "Started.")
    brain.model.on("<task-notification>", "The job has ended.")
    brain.telegram.say("do it in the background")
    brain.telegram.press(brain.telegram.wait_sent("run_in_background"), "Allow")
    brain.telegram.wait_sent("Started.")
    assert brain.say("meanwhile")["text"] == "OK"
    flag.touch()
    brain.telegram.wait_sent("The job has ended.")
