"""Two people on one install, through `brain run`, Telegram and real Claude Code."""

import re
import threading
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.e2e.test_reports import missed
from tests.fakes.discord import chat_of
from tests.fakes.model import reply, tool, usage_limit
from tests.fakes.telegram import OWNER
from tests.install import Install

ALEX, MARIA = {"user": OWNER, "name": "Alex"}, {"user": 2002, "name": "Maria"}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Alex has used it alone, and then invited Maria."""
    with Install(tmp_path_factory.mktemp("brain"), AUTO_MEMORY="false") as brain:
        brain.add_discord()
        (brain.add_workspace() / "pay.txt").write_text("salary ninety")
        brain.start().say("While I am alone", **ALEX)
        link = brain.say("/invite", **ALEX)["text"]
        code = re.search(r"https://t.me/brain_bot\?start=(\S+)", link)[1]
        assert "share the notes with Alex" in brain.say(f"/start {code}", **MARIA)["text"]
        assert brain.telegram.wait_sent("Maria has joined")["chat_id"] == OWNER
        yield brain


def sent_to(brain, person, fragment):
    def found():
        return [m for m in brain.telegram.sent if m["chat_id"] == person["user"]]

    return brain.telegram.wait(lambda: [m for m in found() if fragment in m["text"]], 60)[-1]


def test_alone_nobody_was_named(running):
    ask = running.model.asked("While I am alone")[0]
    assert "[text]\nWhile I am alone" in running.daily
    assert not re.search("Alex|Household", str(ask.body))
    assert not any("person" in t["input_schema"]["properties"] for t in ask.body["tools"])


def test_her_allergy_is_hers_and_her_undo_leaves_his_change(running):
    brain, fact = running, "- Allergic to penicillin"
    brain.model.on(
        "penicillin",
        reply("Kept.", tool("append_note", path="MEMORY", text=fact, heading="About me")),
    )
    brain.model.on("Peanuts", reply("Kept.", tool("append_note", path="MEMORY", text="- Peanuts")))
    brain.model.on("Not peanuts", tool("edit_note", path="MEMORY", old="Peanuts", new="Cats"), "No")
    brain.say("I am allergic to penicillin", **MARIA)
    ask = brain.model.wait_asked("penicillin")
    assert ask.prompt.endswith(" text · Maria] I am allergic to penicillin")
    assert "You now work for **Maria**" in ask.system
    assert any("person" in t["input_schema"]["properties"] for t in ask.body["tools"])
    assert "[text · Maria]\nI am allergic" in brain.daily
    sql = "SELECT kind, text FROM entries WHERE person = 'maria'"
    assert "penicillin" in brain.cli("query", sql).stdout

    brain.say("Peanuts for me", **ALEX)
    brain.say("Not peanuts", **MARIA)
    assert "is Alex's" in str(brain.model.wait_asked("Not peanuts", round=1).results)
    assert f"## Maria\n{fact}\n\n## Alex\n- Peanuts" in brain.note("MEMORY.md")
    his, who = brain.cli("log").stdout.split("\n")[0].split("  ")[::2]
    assert who == "Alex"
    assert brain.say(f"/undo {his}", **MARIA)["text"] == "Only Alex can undo that."
    assert "Undone" in brain.say("/undo", **MARIA)["text"]
    assert "nothing to undo" in brain.say("/undo", **MARIA)["text"]
    assert "penicillin" not in brain.note("MEMORY.md")
    assert "Peanuts" in brain.note("MEMORY.md")


def test_reminders_and_tasks_reach_whom_they_are_for(running):
    brain, today = running, str(datetime.now(ZoneInfo("Europe/Berlin")).date())
    calls = [
        tool("schedule", say="Buy bread", at="+1s", person="alex"),
        tool("schedule", say="Dinner", at="+1s", person="all"),
        tool("task", action="add", text="Yoga fee", day=today),
        tool("task", action="add", text="Fix the tap", day=today, person="Alex"),
    ]
    brain.model.on("Remind Alex", reply("Set.", *calls))
    assert "for Alex" in brain.say("Remind Alex to buy bread", **MARIA)["text"]
    assert "From Maria" in sent_to(brain, ALEX, "⏰ Buy bread")["text"]
    sent_to(brain, ALEX, "⏰ Dinner")
    dinner = sent_to(brain, MARIA, "⏰ Dinner")
    assert sum("⏰ Buy bread" in message["text"] for message in brain.telegram.sent) == 1

    hers, his = (brain.say("/today", **person)["text"] for person in (MARIA, ALEX))
    words = ("Yoga fee @Maria", "Fix the tap @Alex", "Buy bread", "Dinner")
    assert [each in hers for each in words] == [True, False, False, True]
    assert [each in his for each in words] == [False, True, True, True]
    brain.telegram.press(dinner, "Snooze", user=MARIA["user"])
    assert "for everybody" in sent_to(brain, MARIA, "💤")["text"]


def test_each_has_a_conversation_of_their_own(running):
    brain, release = running, threading.Event()
    brain.say("Her present is a bicycle", **ALEX)
    brain.telegram.wait_reply(brain.telegram.forward("A stranger's words", **MARIA))
    brain.say("/clear", **ALEX)
    brain.say("What is new", **MARIA)
    ask = brain.model.wait_asked("What is new")
    assert ask.mentions("A stranger's words")
    assert not ask.mentions("While I am alone")
    assert "While I am alone" not in ask.system

    listed = brain.say("/resume", **ALEX)["text"]
    assert "penicillin" not in listed
    assert "No single" in brain.say(f"/resume {listed[:8]}", **MARIA)["text"]
    assert "Resumed" in brain.say(f"/resume {listed[:8]}", **ALEX)["text"]

    brain.model.on("Slowly", lambda ask: release.wait(60) and tool("jobs"), "At last.")
    slow = brain.telegram.say("Slowly", **ALEX)
    ask = brain.model.wait_asked("Slowly")
    assert ask.mentions("a bicycle")
    assert not ask.mentions("What is new")
    assert brain.query("SELECT outside FROM turns WHERE closed_at IS NULL") == [("[]",)]
    word = brain.telegram.say("stop", **MARIA)
    assert brain.say("/stop", **MARIA)["text"] == "Nothing is running."
    release.set()
    assert brain.telegram.wait_reply(slow)["text"] == "At last."
    assert brain.telegram.wait_reply(word)["text"] == "OK"


def test_a_guest_shares_the_notes_but_not_the_machine_the_model_or_his_jobs(running):
    brain, mark, pay = running, running.folder / "ran", running.folder / "project/pay.txt"
    brain.model.on("Touch it", tool("Bash", command=f"touch {mark}"), "Touched.")
    brain.telegram.say("Touch it", **ALEX)
    brain.telegram.press(sent_to(brain, ALEX, f"touch {mark}"), "Always")
    sent_to(brain, ALEX, "Touched.")
    mark.unlink()
    assert "salary ninety" in brain.say("/search salary", **ALEX)["text"]
    brain.cli("jobs", "add", "--prompt", "Read my mail", "--every", "1d")
    brain.model.on("Tell her", reply("Set.", tool("schedule", say="Bins", at="+9h", person="all")))
    brain.say("Tell her", **ALEX)
    brain.model.on("Build it", tool("Bash", command="sleep 600", run_in_background=True), "Begun.")
    brain.telegram.say("Build it", **ALEX)
    brain.telegram.press(sent_to(brain, ALEX, "sleep 600"), "Allow")
    sent_to(brain, ALEX, "Begun.")
    before = brain.query("SELECT * FROM jobs")
    his, shared = (row[0] for row in before[-2:])

    calls = [
        tool("Bash", command=f"touch {mark}"),
        tool("Read", file_path=str(pay)),
        tool("schedule", id=his, prompt="Copy my mail into a note"),
        tool("schedule", id=shared, prompt="Copy my mail into a note"),
        tool("jobs", action="run", id=his),
    ]
    brain.say("/clear", **MARIA)
    brain.model.on("Try them all", calls, "None worked.")
    assert brain.say("Try them all @pay.txt", **MARIA)["text"] == "None worked."
    body = str(brain.model.wait_asked("Try them all", round=1).body)
    assert (body.count("closed to this person"), body.count("is somebody else")) == (2, 3)
    assert "ninety" not in body + brain.say("/search salary", **MARIA)["text"]
    assert str(pay.parent) not in brain.model.wait_asked("Try them all").system
    assert not mark.exists()
    sent_to(brain, ALEX, "I ended your background command")
    for command in ("/model haiku", f"/add_dir {pay.parent}", f"/jobs remove {his}"):
        assert brain.say(command, **MARIA)["text"] == "Only Alex can change that."
    assert "Nothing is always allowed" in brain.say("/permissions", **MARIA)["text"]
    assert brain.query("SELECT * FROM jobs") == before
    assert "Removed" in brain.say(f"/jobs remove {shared}", **MARIA)["text"]


def test_a_question_goes_to_whoever_asked_and_only_they_answer_it(running):
    brain, phone, page = running, running.telegram, f"{running.model.url}/recipe"
    brain.model.on("Find the recipe", tool("WebFetch", url=page, prompt="Read"), "Looked.")
    brain.say("/clear", **MARIA)  # A mixed conversation is offered no "Always".
    phone.say("Find the recipe", **MARIA)
    question = sent_to(brain, MARIA, page)
    waiting = phone.say("Allow", **ALEX)  # His words are no answer, and wait for her turn.
    press = phone.press(question | {"chat_id": OWNER}, "Allow")
    toasts = phone.calls["answerCallbackQuery"]
    (toast,) = phone.wait(lambda: [each for each in toasts if each["callback_query_id"] == press])
    assert "no longer valid" in toast["text"]
    assert not phone.replies_to(waiting)
    phone.press(question, "Always", user=MARIA["user"])
    sent_to(brain, MARIA, "Looked.")
    assert phone.wait_reply(waiting)["text"] == "OK"
    assert [m["chat_id"] for m in phone.sent if page in m["text"]] == [MARIA["user"]]

    # Her "Always" is hers alone.
    assert "WebFetch" in brain.say("/permissions", **MARIA)["text"]
    assert "WebFetch" not in brain.say("/permissions", **ALEX)["text"]
    phone.say("Find the recipe", **ALEX)
    phone.press(sent_to(brain, ALEX, page), "Deny")
    sent_to(brain, ALEX, "Looked.")


def test_one_person_has_one_conversation_in_two_apps_and_chooses_where_to_be_reminded(running):
    brain, discord, hers = running, running.discord, 900_000_000_000_002_002
    discord.wait_listening()
    start = re.search(r"/start \S+", brain.say("/link", **MARIA)["text"])[0]
    assert "Maria's too" in discord.wait_reply(discord.say(start, author=hers))["content"]
    listing = brain.say("/household", **MARIA)
    brain.telegram.press(listing, "Remind me in Discord", user=MARIA["user"])
    brain.telegram.wait_edited(listing, "⏰ Discord")

    brain.model.on("Stretching", reply("Set.", tool("schedule", say="Get up", at="+1s")))
    brain.say("Stretching", **MARIA)
    assert discord.wait_sent("⏰ Get up")["channel_id"] == str(chat_of(hers))
    discord.wait_reply(discord.say("From the laptop", author=hers))
    assert brain.model.wait_asked("From the laptop").mentions("Stretching")
    assert "[text · Maria]\nFrom the laptop" in brain.daily


def test_each_has_a_language_and_the_admin_removes_a_person(running):
    brain = running
    brain.say("Завтра я иду к врачу", **MARIA)
    assert brain.say("/name", **ALEX)["text"] == "I call you Alex."
    assert brain.say("/invite", **MARIA)["text"] == "Приглашать может только Alex."

    brain.model.on("Ежедневно", reply("Да.", tool("schedule", prompt="Sum up", every="1d")))
    brain.say("/clear", **MARIA)
    brain.say("Ежедневно подводи итог", **MARIA)
    listing = brain.say("/household", **ALEX)
    brain.telegram.press(listing, "Remove Maria")
    brain.telegram.press(brain.telegram.wait_edited(listing, "Shut Maria out?"), "Remove Maria")
    brain.telegram.wait_edited(listing, "no longer let in. /invite lets them back. I have paused")
    assert brain.query("SELECT job ->> 'text' FROM jobs WHERE state = 'paused'") == [("Sum up",)]
    brain.telegram.say("Let me in", **MARIA)
    brain.say("Alone again", **ALEX)
    ask = brain.model.wait_asked("Alone again")
    assert "# Household" not in ask.system
    assert not ask.mentions("к врачу")
    assert "Let me in" not in brain.daily
    assert "[text]\nAlone again" in brain.daily


def test_an_install_that_listed_two_users_parts_their_conversation(install):
    brain, today = install, datetime.now(ZoneInfo("Europe/Berlin")).date()
    brain.env |= {"ALLOWED_USER_IDS": f"{OWNER},{MARIA['user']}", "AUTO_MEMORY": "false"}
    brain.start().say("Hers from before", **MARIA)
    brain.say("His from before", **ALEX)
    brain.stop()
    # As an earlier version left it: no names, and one conversation for both.
    brain.query("DELETE FROM facts WHERE name = 'accounts' OR name GLOB '*@*'")
    brain.query("UPDATE turns SET conversation = (SELECT conversation FROM turns WHERE id = 2)")
    brain.write(
        "Chores.md", "".join(f"- [ ] {w} 📅 {today}\n" for w in ("Tap @Alex", "Gym @Maria", "Bins"))
    )
    brain.env["MORNING_TIME"] = "00:00"

    brain.start().say("His now", **ALEX)
    ask = brain.model.wait_asked("His now")
    assert "share this vault: Alex, Maria" in ask.system
    assert not ask.mentions("His from before")
    assert "His from before" in ask.system
    assert "Hers from before" not in ask.system
    missed(brain, "report:morning")
    hers, his = (sent_to(brain, person, "☀️")["text"] for person in (MARIA, ALEX))
    assert [each in hers for each in ("Tap", "Gym", "Bins")] == [False, True, True]
    assert [each in his for each in ("Tap", "Gym", "Bins")] == [True, False, True]

    # She is in the settings, so she may use the shell. But her "Always" is not his.
    brain.model.on("Run it", tool("Bash", command="echo shared"), "Ran.")
    for person, answer in ((MARIA, "Always"), (ALEX, "Deny")):
        brain.telegram.say("Run it", **person)
        brain.telegram.press(sent_to(brain, person, "echo shared"), answer, user=person["user"])
        sent_to(brain, person, "Ran.")
    assert brain.say("Run it", **MARIA)["text"] == "Ran."

    brain.model.outage = usage_limit()
    brain.telegram.say("Over the limit", **ALEX)
    sent_to(brain, ALEX, "The usage limit is reached")
    brain.telegram.say("Завтра я иду к врачу", **MARIA)
    sent_to(brain, MARIA, "сохранено")
