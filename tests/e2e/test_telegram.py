"""Telegram as it really is: Start comes first, chats have topics, and a server may be one's own."""

import threading

import pytest

from tests.capture.sending import replies, send, wait_ok
from tests.fakes import deepgram
from tests.fakes.model import tool
from tests.fakes.server import wait_for
from tests.fakes.telegram import BLOCKED, NOT_STARTED, OWNER
from tests.install import Install

PARTNER = 1002


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brain")
    settings = {"TELEGRAM_FILES_DIR": str(folder / "server"), "TELEGRAM_DRAFTS": "true"}
    with Install(folder, ALLOWED_USER_IDS=f"{OWNER},{PARTNER}", **settings) as brain:
        brain.telegram.folder = folder / "server"
        yield brain.start()


def test_the_hello_says_to_press_start_and_then_arrives(brain):
    brain.telegram.closed[OWNER] = NOT_STARTED
    assert "Open https://t.me/brain_bot and press Start" in brain.cli("doctor", "--send").stderr
    wait_for(lambda: brain.query("SELECT 1 FROM outbox WHERE state = 'failed'"))
    brain.say("/start")
    assert brain.telegram.sent[0]["text"].startswith("Hello!")
    assert len(brain.telegram.sent) == 2


def test_what_waited_during_a_block_is_delivered_after_it(brain):
    brain.model.on(
        "then block", lambda ask: brain.telegram.closed.update({PARTNER: BLOCKED}) or "OK"
    )
    message = send(brain, "ask, then block", user=PARTNER)
    notice = brain.telegram.wait_sent("https://t.me/brain_bot and press Start")
    assert notice["chat_id"] == OWNER
    brain.say("/start", user=PARTNER)
    wait_ok(brain, message)


def test_all_that_answers_a_message_stays_in_its_topic(brain):
    telegram, seen = brain.telegram, len(brain.telegram.sent)
    note = tool("write_note", path="thoughts/Topic.md", content="x")
    brain.model.on("in a topic", note, "OK\n\n" + "long " * 1000)
    send(brain, voice=telegram.file(deepgram.recording("in a topic")), message_thread_id=77)
    telegram.press(telegram.wait_sent("Created thoughts/Topic.md"), "Undo")
    telegram.wait_sent("Undone", after=seen)
    brain.say("/status", message_thread_id=77)
    assert {sent.get("message_thread_id") for sent in telegram.sent[seen:]} == {77}
    assert "message_thread_id" not in brain.say("outside any topic")


def test_a_reply_outlives_its_topic(brain):
    brain.telegram.deleted_topics.add(78)
    assert brain.say("in a deleted topic", message_thread_id=78)["text"] == "OK"


def test_a_press_that_the_session_carries_out_is_answered(brain):
    brain.say("something to resume")
    press = brain.telegram.press(brain.say("/resume"), "")
    answered = brain.telegram.calls["answerCallbackQuery"]
    wait_for(lambda: press in [each["callback_query_id"] for each in answered], 20)


def test_a_draft_streams_in_its_topic_and_its_button_stops_the_turn(brain):
    release, drafts = threading.Event(), brain.telegram.calls["sendMessageDraft"]

    def stream(ask):
        yield "Once **upon** a time\n\n"
        release.wait(60)

    brain.model.on("tell a story", stream)
    story = send(brain, "tell a story", message_thread_id=79)
    (draft,) = brain.telegram.wait(lambda: [d for d in drafts if "upon a" in d.get("text", "")])
    assert (draft["can_stop"], draft["message_thread_id"]) == (True, 79)
    stop = {"chat": {"id": OWNER, "type": "private"}, "draft_id": draft["draft_id"]}
    brain.telegram.push(stopped_message_generation=stop)
    assert brain.telegram.wait_reply(story)["text"] == "Stopped."
    release.set()


@pytest.mark.parametrize("is_local", [True, False])
def test_a_recording_arrives_through_a_self_hosted_server(brain, is_local):
    brain.telegram.is_local = is_local
    voice = send(brain, voice=brain.telegram.file(deepgram.recording(f"local is {is_local}")))
    wait_ok(brain, voice)
    assert replies(brain, voice)[0] == f"local is {is_local}"
