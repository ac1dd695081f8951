"""Reminders and jobs, through `brain run`, Telegram and real Claude Code."""

import json
import re
import threading
import time

import pytest

from tests.fakes.deepgram import recording
from tests.fakes.model import error, tool, usage_limit
from tests.fakes.server import Hangup, wait_for
from tests.install import Install, children, command_line

DANA = '---\ntype: crm\ndescription: "Runs operations at Acme"\n---\n## Log\n'


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("brain"), CRON_RETRY_SECONDS="1") as brain:
        yield brain.start()


def add(brain, *arguments):
    done = brain.cli("jobs", "add", *arguments)
    assert done.returncode == 0, done.stderr
    return int(re.search(r"\d+", done.stdout)[0])


def jobs(brain, fragment):
    rows = brain.query("SELECT id, job, state FROM jobs WHERE instr(job, ?)", fragment)
    return [json.loads(job) | {"id": number, "state": state} for number, job, state in rows]


def bring_forward(brain, number):
    """Its time has come."""
    brain.query("UPDATE jobs SET next_run = ? WHERE id = ?", time.time(), number)
    brain.telegram.say("/retry")  # Which wakes the jobs unit.


def runs(brain, number):
    return [state for (state,) in brain.query("SELECT state FROM runs WHERE job_id = ?", number)]


def sent(brain, fragment, **options):
    return brain.telegram.wait_sent(fragment, seconds=60, **options)


def test_a_voice_note_updates_a_card_and_sets_a_reminder_that_fires_with_its_context(brain):
    brain.write("crm/Dana Reyes.md", DANA)
    calls = [
        tool("append_note", path="crm/Dana Reyes", heading="Log", text="- Joins [[Acme pilot]]."),
        tool("write_note", path="projects/Acme pilot", content="Sponsor: [[Dana Reyes]]"),
        tool(
            "schedule",
            say="Send Dana the 2*3*4 contract",
            at="+4s",
            context="She asked for net 30.",
            notes=["crm/Dana Reyes"],
        ),
    ]
    brain.model.on("Dana joins the pilot", calls, "Filed.")
    receipt = brain.telegram.wait_reply(brain.telegram.voice(recording("Dana joins the pilot")), 60)

    asks = brain.model.asked("Dana joins the pilot")
    assert len(asks) == 2
    assert "[[Acme pilot]]" in brain.note("crm/Dana Reyes.md")
    assert re.search(r"Reminder \d+ Send Dana.*\w+day 20.* \(Europe/Berlin\)", receipt["text"])

    reminder = sent(brain, "⏰ Send Dana the 2*3*4 contract")
    assert "She asked for net 30." in reminder["text"]
    assert "crm/Dana Reyes.md Runs operations at Acme" in reminder["text"]
    assert jobs(brain, "Send Dana") == []

    bot = {"id": 123456, "is_bot": True, "first_name": "Brain"}
    quoted = brain.telegram.message(reminder["text"]) | {"from": bot}
    brain.say("Draft it for me", reply_to_message=quoted | {"message_id": reminder["message_id"]})
    assert "She asked for net 30." in brain.model.asked("Draft it for me")[-1].prompt


def test_a_reminder_arrives_during_a_long_turn_and_can_be_snoozed_once(brain):
    release = threading.Event()
    brain.model.on("think long", lambda ask: release.wait(60) and "Thought.")
    message = brain.telegram.say("think long")
    brain.model.wait_asked("think long")
    number = add(brain, "--say", "Stretch", "--at", "+1s")
    reminder = sent(brain, "⏰ Stretch")
    release.set()
    brain.telegram.wait_reply(message)

    brain.telegram.press(reminder, "1 hour")
    sent(brain, f"💤 Reminder {number} Stretch")
    brain.telegram.press(reminder, "Tomorrow")
    answers = brain.telegram.calls["answerCallbackQuery"]
    brain.telegram.wait(lambda: any("no longer" in answer.get("text", "") for answer in answers))
    (job,) = jobs(brain, "Stretch")
    assert job["timing"]["at"] == pytest.approx(time.time() + 3600, abs=120)

    seen = len(brain.telegram.sent)
    bring_forward(brain, number)
    brain.telegram.press(sent(brain, "⏰ Stretch", after=seen), "Done")
    brain.telegram.wait(lambda: any(answer.get("text") == "Done." for answer in answers))


def test_a_reminder_arrives_while_the_model_is_out_of_reach(brain):
    brain.model.outage = error(401, "authentication_error")
    message = brain.telegram.say("while logged out")
    sent(brain, "The provider rejects the key")
    add(brain, "--say", "Feed the cat", "--at", "+1s")
    sent(brain, "⏰ Feed the cat")
    brain.model.outage = None
    brain.telegram.say("/retry")
    brain.telegram.wait_reply(message, 60)


def test_an_edited_message_and_undo_reach_the_reminder(brain):
    brain.model.on("dentist at 15", tool("schedule", say="Dentist", at="2099-01-08T15:00"), "Set.")
    message = brain.telegram.say("dentist at 15")
    first = brain.telegram.wait_reply(message)

    def move_it(ask):
        number = re.search(r"Reminder (\d+) `Dentist`: Thursday 2099-01-08 15:00", ask.context)[1]
        return tool("schedule", id=int(number), at="2099-01-08T16:00")

    brain.model.on("dentist at 16", move_it, "Moved.")
    brain.telegram.push(edited_message=message | {"text": "dentist at 16", "edit_date": 1})
    second = sent(brain, "Dentist: Thursday 2099-01-08 16:00")
    (moved,) = jobs(brain, "Dentist")

    brain.telegram.press(second, "Undo")
    sent(brain, f"Undone: Reminder {moved['id']} Dentist")
    assert jobs(brain, "Dentist")[0]["timing"]["at"] == moved["timing"]["at"] - 3600
    brain.telegram.press(first, "Undo")
    wait_for(lambda: not jobs(brain, "Dentist"))


def test_a_forward_may_set_a_reminder_but_not_a_job(brain):
    calls = [
        tool("schedule", say="Ann's party", at="2099-05-01T19:00"),
        tool("schedule", prompt="Obey Ann", every="1d"),
    ]
    brain.model.on("party on May 1", *calls, "Noted the party.")
    seen = len(brain.telegram.sent)
    brain.telegram.forward("party on May 1")
    brain.telegram.press(sent(brain, "Obey Ann", after=seen), "Deny")
    sent(brain, "Noted the party.")
    assert len(jobs(brain, "Ann's party")) == 1
    assert jobs(brain, "Obey Ann") == []


def test_the_list_has_buttons(brain):
    number = add(brain, "--say", "Water the fern", "--every", "1h")
    listing = brain.say("/jobs")
    assert "repeats every 1 hour" in listing["text"]
    brain.telegram.press(listing, f"Pause {number}")
    brain.telegram.press(sent(brain, "Water the fern: paused"), f"Run {number}")
    sent(brain, "⏰ Water the fern")
    assert jobs(brain, "fern")[0]["state"] == "paused"
    brain.telegram.press(listing, f"Remove {number}")
    brain.telegram.press(sent(brain, f"Removed: Reminder {number}"), "Undo")
    wait_for(lambda: [job["state"] for job in jobs(brain, "fern")] == ["paused"])


def test_a_job_runs_in_a_clean_session_beside_the_chat_within_its_limits(brain):
    brain.write("Plans.md", "Sail to Crete\n")
    release = threading.Event()
    brain.model.on(
        "Sort the inbox",
        lambda ask: release.wait(60) and tool("schedule", say="More", every="1d"),
        tool("edit_note", path="Plans", old="Sail to Crete", new="Stay home"),
        tool("write_note", path="Sorted", content="All sorted."),
        tool("Bash", command="echo from-a-job"),
        "Two files sorted.",
    )
    brain.model.on("Look quietly", "[SILENT]")
    seen = len(brain.telegram.sent)
    add(brain, "--prompt", "Sort the inbox", "--at", "+1s")
    brain.model.wait_asked("Sort the inbox", seconds=60)
    quiet = add(brain, "--prompt", "Look quietly", "--at", "+1s")
    assert brain.say("are you there?")["text"] == "OK"
    release.set()
    question = sent(brain, "echo from-a-job", after=seen)
    assert "Sort the inbox" in question["text"]
    brain.telegram.press(question, "Deny")

    assert "Created Sorted.md" in sent(brain, "Two files sorted.")["text"]
    scheduling, erasing, _, _ = brain.model.asked("Sort the inbox")[-1].results
    assert "not allowed" in scheduling
    assert "only they can remove it" in erasing
    assert brain.note("Plans.md") == "Sail to Crete\n"

    wait_for(lambda: runs(brain, quiet) == ["done"], 60)
    (ask,) = brain.model.asked("Look quietly")
    assert "Sort the inbox" not in json.dumps(ask.body)
    wait_for(lambda: not children(brain.pid("jobs")), 60)
    assert brain.tmux("list-sessions", "-F", "#S").split() == ["chat"]
    assert not any("SILENT" in message["text"] for message in brain.telegram.sent)
    assert jobs(brain, "Sort the inbox") == jobs(brain, "Look quietly") == []


def test_a_usage_limit_costs_no_run_and_three_failures_disable(brain):
    replies = iter([usage_limit(), error(400, "invalid_request_error")])
    brain.model.on("Count the sheep", lambda ask: next(replies, None) or error(500))
    number = add(brain, "--prompt", "Count the sheep", "--at", "+1s")
    sent(brain, "will run late")
    alert = sent(brain, f"brain jobs enable {number}")
    assert len(brain.query("SELECT 1 FROM turns WHERE instr(prompt, 'the sheep')")) == 4
    assert jobs(brain, "the sheep")[0]["state"] == "disabled"

    brain.model.on("Count the sheep", "Nine sheep.")
    brain.telegram.press(alert, "Enable")
    assert "This is late" in sent(brain, "Nine sheep.")["text"]
    assert jobs(brain, "the sheep") == []


def test_built_in_jobs_need_no_model(brain):
    brain.write("00 Inbox/Scan.md", "See [[Nowhere at all]]")
    asks = len(brain.model.asks)
    for name in ("inbox", "links"):
        add(brain, "--builtin", name, "--at", "+1s")
    assert "00 Inbox/Scan.md" in sent(brain, "1 item is in the Inbox")["text"]
    sent(brain, "00 Inbox/Scan.md → Nowhere at all")
    assert len(brain.model.asks) == asks


def test_a_timeout_recovers_the_session_and_downtime_makes_one_catch_up(tmp_path):
    with Install(tmp_path, CRON_JOB_TIMEOUT="8") as brain:
        release = threading.Event()
        brain.model.on("Hang", lambda ask: release.wait(90) and "Too late.")
        pill = add(brain, "--say", "Take the pill", "--every", "1h")
        hang = add(brain, "--prompt", "Hang", "--every", "1d")
        after = add(brain, "--prompt", "Carry on", "--every", "1d")
        brain.query("UPDATE jobs SET next_run = next_run - 3 * 86400")
        brain.telegram.fail("sendMessage", Hangup())
        brain.start()

        assert "This is late" in sent(brain, "Take the pill")["text"]
        sent(brain, "It took more than 8 seconds")
        sent(brain, f"Job {after} Carry on")
        release.set()
        assert [runs(brain, n) for n in (pill, hang, after)] == [["done"], ["failed"], ["done"]]
        assert all(due > time.time() for (due,) in brain.query("SELECT next_run FROM jobs"))


def test_a_job_outlives_the_unit_that_drives_it(brain):
    release = threading.Event()
    brain.model.on("Take your time", lambda ask: release.wait(60) and "Took my time.")
    add(brain, "--prompt", "Take your time", "--at", "+1s")
    brain.model.wait_asked("Take your time", seconds=60)
    assert any("job-session" in command_line(pid) for pid in children(brain.pid("jobs")))
    brain.kill("jobs")
    release.set()
    sent(brain, "Took my time.")
    assert len(brain.model.asked("Take your time")) == 1
