"""An install that has Discord and no Telegram, from its pairing on."""

import threading

import pytest

from tests.capture import samples
from tests.fakes.deepgram import recording
from tests.fakes.discord import (
    APPLICATION,
    EPHEMERAL,
    OWNER,
    SILENT,
    STRANGER,
    buttons_of,
    too_fast,
)
from tests.fakes.model import reply, tool
from tests.fakes.telegram import LOSE_ANSWER
from tests.install import Install

NO_TELEGRAM = {"TELEGRAM_BOT_TOKEN": "", "ALLOWED_USER_IDS": ""}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("brain"), **NO_TELEGRAM) as brain:
        discord = brain.add_discord()
        brain.env["DISCORD_USER_IDS"] = ""
        brain.steps = brain.cli("pair").stdout
        brain.start()
        discord.wait_listening()
        typed = brain.steps[brain.steps.index("/start") :].strip()
        brain.greeting = discord.wait_reply(discord.say(typed))
        discord.say(typed, author=STRANGER)
        yield brain
        assert discord.refused == []
        assert {message["channel_id"] for message in discord.sent} == {brain.greeting["channel_id"]}
        assert not brain.telegram.calls


@pytest.fixture
def discord(brain):
    return brain.discord


def test_pairing_says_how_to_add_the_bot_and_ends_in_a_greeting(brain):
    assert f"client_id={APPLICATION}&scope=bot&permissions=0" in brain.steps
    assert "I am your second brain" in brain.greeting["content"]
    assert brain.cli("pair").stdout == ""


def test_a_voice_message_is_heard_and_a_reply_corrects_its_transcript(brain, discord):
    discord.wait_reply(voice := discord.voice(recording("Call Dena")))
    assert voice["id"] in [call["id"] for call in discord.calls["react"]]
    discord.wait_reply(discord.reply(discord.wait_sent("> Call Dena"), "Dana"))
    assert "Call Dena\n\nCorrection: Dana" in brain.daily


def test_files_come_and_go_and_a_lost_answer_shows_no_message_twice(brain, discord):
    document = discord.file(samples.word("Net 30"), "terms.docx")
    discord.wait_reply(discord.forward("The terms", attachments=[document]))
    assert "Net 30" in next(brain.vault.glob("attachments/*/terms.docx.md")).read_text()

    brain.write("Счёт.txt", "ten")
    brain.model.on("the bill", reply("Here.", tool("send_file", path="Счёт.txt")))
    discord.fail("send", LOSE_ANSWER, too_fast(0.1))
    discord.wait_reply(discord.say("Send me the bill"))
    ((file,),) = [message["attachments"] for message in discord.sent if message["attachments"]]
    assert (file["filename"], discord.files[file["id"]]) == ("Счёт.txt", b"ten")


def test_a_slash_command_is_answered_and_a_press_changes_its_message(brain, discord):
    brain.write("lists/Shopping.md", "- [ ] Milk\n- [ ] Tea\n")
    discord.slash("list", "Shopping")
    shown = discord.wait_sent("Shopping")
    assert discord.calls["callback"][-1]["body"]["data"]["content"] == "/list Shopping"
    discord.press(shown, "Milk")
    discord.wait(lambda: discord.messages[shown["id"]]["edited_timestamp"])
    assert "- [x] Milk" in brain.note("lists/Shopping.md")


def test_a_question_loses_its_buttons_and_a_long_turn_can_be_stopped(brain, discord):
    release = threading.Event()
    brain.model.on(
        "slow job", tool("Bash", command="touch slow"), lambda _: release.wait(60) and ""
    )
    discord.say("A slow job")
    token = discord.press(question := discord.wait_sent("touch slow"), "Deny")
    (toast,) = discord.wait(lambda: [c for c in discord.calls["follow_up"] if c["token"] == token])
    assert (toast["body"]["content"], toast["body"]["flags"] & EPHEMERAL) == ("Deny", EPHEMERAL)
    discord.wait(lambda: not buttons_of(discord.messages[question["id"]]))

    (status,) = discord.wait(lambda: [m for m in discord.messages.values() if m["flags"] & SILENT])
    assert discord.calls["typing"]
    discord.press(status, "Stop")
    discord.wait(lambda: status["id"] not in discord.messages)
    release.set()


def test_the_doctor_and_alerts_reach_the_owner_with_every_unit_dead(brain, discord):
    assert "✓ Discord: `@brain`" in discord.wait_reply(discord.say("/doctor"))["content"]
    brain.stop()
    assert discord.refused == []
    discord.guilds = []
    assert brain.cli("unit", "doctor").returncode == 3
    assert "🔴 Discord: A bot can write only to the members" in discord.sent[-1]["content"]

    discord.fail("send", too_fast(0.1))
    failed = brain.env | {"MONITOR_UNIT": "brain-discord.service"}
    assert brain.cli("unit", "alert", env=failed).returncode == 0
    assert "brain-discord.service on " in discord.sent[-1]["content"]
    # With no database, the settings say who the admin is.
    lost = {
        "RUNTIME_DIR": "/dev/null/state",
        "DISCORD_USER_IDS": str(OWNER),
        "MONITOR_UNIT": "other",
    }
    brain.cli("unit", "alert", env=brain.env | lost)
    assert discord.sent[-1]["content"].startswith("other on ")
    # Each of these processes learns of the rate only by meeting it.
    discord.refused[:] = [each for each in discord.refused if "retry_after" not in each[1]]
