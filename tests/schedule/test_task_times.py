"""Tasks that remind, on an injected clock, with nothing else running."""

from dataclasses import replace
from datetime import datetime

import pytest

from brain.home import Home
from brain.routines.scheduler import Scheduler
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from brain.schedule.task_times import remind_whoever_asked
from brain.vault.tasks.read import task_in
from tests.commands.chat import PHONE, Chat

CALL = "- [ ] Call [[Ann Lee|Ann]] ⏰ 2027-01-04 14:30\n"


class Day(Chat):
    def __init__(self, home, now):
        self.home, self.now = home, now
        self.at("09:00")

    def at(self, time, day=4):
        """Start the scheduler afresh at this time; return what it sends."""
        home = Home(self.home.settings, self.home.store, self.home.vault)
        wall = datetime.fromisoformat(f"2027-01-{day:02} {time}")
        self.now.at = wall.replace(tzinfo=home.clock.zone).timestamp()
        scheduler = Scheduler(home.store, home.i18n, home.reminders, home.outcomes, is_on=True)
        self.wakes_at = scheduler.fire(self.now.at)
        return self.received()


@pytest.fixture
def day(home, now):
    values = {"telegram_bot_token": "1:a", "allowed_user_ids": (1, 2)}
    return Day(replace(home, settings=home.settings.model_copy(update=values)), now)


@pytest.mark.parametrize(
    "line",
    [
        CALL,
        "* [/] Call Ann (@2027-01-04 14:30)",
        "> [!todo]\n> - [ ] Call Ann ⏰ 2:30 pm 📅 2027-01-04",
        "- [ ] Call Ann [due:: 2027-01-04T14:30]",
    ],
)
def test_a_task_typed_with_a_time_reminds_once(day, line):
    day.write("Home.md", line)
    assert not day.at("14:29")
    assert day.wakes_at == day.now.at + 60
    assert [shown.text.splitlines()[0] for shown in day.at("14:30")] == ["⏰ Call Ann"]
    day.write("Home.md", "")
    day.write("Moved.md", f"Above.\n\n{line}")
    assert not day.at("14:31")
    assert not day.at("09:00", 5)


def test_an_appointment_warns_once_before_it_reminds(day):
    day.write("Home.md", f"- [ ] Dentist #appointment ⏰ 2027-01-05 00:10\n{CALL}")
    assert not day.at("14:00")
    day.at("23:39")
    assert day.wakes_at == day.now.at + 60
    (warning,) = day.at("23:40")
    assert warning.text == "🗓 Dentist\nStarts tomorrow 00:10, in 30 minutes."
    assert not day.at("23:55")
    assert [shown.text.splitlines()[0] for shown in day.at("00:10", 5)] == ["⏰ Dentist"]


@pytest.mark.parametrize(
    ("minutes", "times", "marks"),
    [
        (30, ["14:20"], "🗓"),
        (30, ["14:40"], "⏰"),
        (0, ["14:29", "14:30"], "⏰"),
        (240, ["10:30", "13:00", "13:10"], "🗓"),
    ],
)
def test_a_warning_comes_only_while_it_is_of_use(day, minutes, times, marks):
    settings = day.home.settings.model_copy(update={"appointment_warning_minutes": minutes})
    day.home = replace(day.home, settings=settings)
    day.write("Home.md", "- [ ] Dentist #appointment ⏰ 2027-01-04 14:30")
    assert "".join(shown.text[0] for time in times for shown in day.at(time)) == marks


@pytest.mark.parametrize(
    ("cron", "words"),
    [
        ("0 9 * * *", "daily at 09:00"),
        ("30 7 * * 1-5", "on weekdays at 07:30"),
        ("0 18 * * 0,3", "every Sunday, Wednesday at 18:00"),
        ("0 9 1 * *", "on day 1 of the month"),
        ("0 9 1 1 *", "by 0 9 1 1 *"),
    ],
)
def test_jobs_puts_a_usual_repeat_into_words(day, cron, words):
    home = day.home
    job = JobRequest(say="Eat", cron=cron).job(home.vault, home.clock.zone, day.now.at)
    Jobs(home.store).add(job, day.now.at)
    assert words in day.say("/jobs").text


def test_the_tag_of_an_appointment_is_never_shown(day):
    day.write("Home.md", "- [ ] Yoga #appointment ⏰ 2027-01-01 18:00 🔁 every week")
    today = day.say("/today")
    assert "☐ 18:00 Yoga · 1 Jan" in today.text
    assert "#" not in day.press(today, "✓ Yoga").text


def test_rewording_does_not_remind_again_and_a_new_time_does(day):
    day.write("Home.md", CALL)
    assert day.at("14:30")
    day.write("Home.md", CALL.replace("Call", "Phone"))
    assert not day.at("14:35")
    day.write("Home.md", CALL.replace("14:30", "15:00"))
    assert day.at("15:00")


def test_done_ticks_the_task_and_undo_brings_both_back(day):
    day.write("Home.md", CALL)
    (reminder,) = day.at("14:30")
    day.write("Home.md", f"# Home\n{CALL}")
    done = day.press(reminder, "Done")
    assert day.home.vault.peek("Home.md").endswith("14:30 ✅ 2027-01-04\n")
    assert "Done" in day.press(done, "Undo").buttons
    assert day.home.vault.peek("Home.md") == f"# Home\n{CALL}"


@pytest.mark.parametrize(
    ("later", "comes"),
    [
        (CALL, True),
        (CALL.replace("[ ]", "[x]"), False),
        (CALL.replace("[ ]", "[-]"), False),
        (CALL.replace("01-04", "01-09"), False),
    ],
)
@pytest.mark.parametrize("is_snoozed", [False, True])
def test_a_tick_in_the_editor_cancels_the_reminder(day, later, comes, is_snoozed):
    day.write("Home.md", CALL)
    if is_snoozed:
        day.press(day.at("14:30")[0], "15 min")
    else:
        day.at("14:00")
    day.write("Home.md", later)
    assert len(day.at("14:45")) == comes


def test_downtime_makes_it_late_and_a_vaults_old_tasks_are_no_news(day):
    day.write("Home.md", f"{CALL}- [ ] Old ⏰ 2026-12-01 10:00\n- [ ] Far ⏰ 9999-12-31 23:59")
    (late,) = day.at("08:00", 7)
    assert "Call Ann" in late.text
    assert "late" in late.text


def test_sent_files_and_conflict_copies_do_not_remind(day):
    day.write("attachments/sent.md", CALL)
    day.write("Home.md", CALL.replace("[ ]", "[x]"))
    day.write("Home.sync-conflict-20270104-090000-ABCDEFG.md", CALL)
    assert not day.at("14:30")


def test_it_goes_to_the_owner_who_asked(day):
    home, other = day.home, PHONE._replace(chat=2)
    day.write("Home.md", CALL)
    remind_whoever_asked(home.store, home.owners, task_in(CALL.strip()), other)
    assert [shown.message.chat for shown in day.at("14:30")] == [2]


def test_jobs_tells_of_them(day):
    day.write("Home.md", CALL)
    day.at("10:00")
    assert "Call Ann: today 14:30" in day.say("/jobs").text


def test_while_the_vault_is_away_reminders_come_and_tasks_wait(day):
    home = day.home
    day.write("Home.md", CALL)
    day.at("10:00")
    job = JobRequest(say="Eat", at="+1h").job(home.vault, home.clock.zone, day.now.at)
    away = home.vault.root.rename(home.vault.root.with_name("away"))
    Jobs(home.store).add(home.task_finder.linked(job), day.now.at)
    assert "Eat" in day.say("/jobs").text
    assert any("⏰ Eat" in shown.text for shown in day.at("18:00"))
    away.rename(home.vault.root)
    assert any("⏰ Call Ann" in shown.text for shown in day.at("20:00"))


def test_a_task_whose_reminder_cannot_be_made_is_still_named(day, monkeypatch):
    day.write("Calls.md", CALL)
    day.home.index.refresh()
    monkeypatch.setattr("brain.schedule.reminders.Reminders.buttons", lambda *_: 1 / 0)
    [told] = day.at("14:30")
    assert told.text.startswith("Call")
    assert "failed" in told.text
