from datetime import datetime

import pytest

from brain.routines.scheduler import Scheduler
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from brain.schedule.task_names import named
from tests.commands.chat import PHONE, Chat

NOTE = "# Home\r\n\r\n- [ ] Pay rent 🔁 every month 📅 2027-01-31\r\n- [ ] Call Ann 📅 2027-01-02"


@pytest.fixture
def chat(home, now):
    now.at = datetime(2027, 1, 4, 9, tzinfo=home.clock.zone).timestamp()
    chat = Chat(home)
    chat.write("Home.md", NOTE)
    return chat


def read(chat, path="Home.md"):
    return chat.home.vault.read_bytes(path).decode()


def reference(chat, words, note=""):
    finder = chat.home.task_finder
    return finder.references([named(chat.home.index, words, note)])[0]


def press(chat, now, command):
    now.at += 1
    return chat.say(f"/task {command}", is_press=True)


def remind(chat, now, **asked):
    home = chat.home
    job = JobRequest(**asked).job(home.vault, home.clock.zone, now.at, origin=PHONE)
    return Jobs(home.store).add(job, now.at)


def fire(chat, now, seconds):
    home = chat.home
    now.at += seconds
    Scheduler(home.store, home.i18n, home.reminders, home.outcomes, is_on=True).fire(now.at)
    return chat.received()


def test_a_tick_dates_the_task_makes_the_next_and_undoes(chat, now):
    rent = reference(chat, "rent")
    ticked = press(chat, now, f"tick {rent}")
    assert ticked.text == "✅ Pay rent\n🔁 The next one is on 2027-02-28."
    assert read(chat).split("\r\n")[2:4] == [
        "- [ ] Pay rent 🔁 every month 📅 2027-02-28",
        "- [x] Pay rent 🔁 every month 📅 2027-01-31 ✅ 2027-01-04",
    ]
    assert press(chat, now, f"tick {rent}").text == "Already done: Pay rent"
    chat.press(ticked, "Undo")
    assert read(chat) == NOTE


def test_an_overdue_task_is_put_off_from_today(chat, now):
    later = press(chat, now, f"later {reference(chat, 'Ann')}")
    assert read(chat) == NOTE.replace("01-02", "01-05")
    chat.press(later, "Undo")
    assert read(chat) == NOTE


def test_a_button_follows_its_task_to_another_note(chat, now):
    ann = reference(chat, "Ann")
    chat.write("Home.md", "Nothing.")
    chat.write("People/Ann.md", "# Ann\n\n  - [ ] Call Ann 📅 2027-01-02\n")
    press(chat, now, f"tick {ann}")
    assert "  - [x] Call Ann" in read(chat, "People/Ann.md")


def test_a_button_never_ticks_the_twin_of_a_task_that_is_gone(chat, now):
    chat.write("Work.md", NOTE)
    chat.home.index.refresh()
    ann = reference(chat, "Ann", "Home.md")
    chat.write("Home.md", "Nothing.")
    assert "left it alone" in press(chat, now, f"tick {ann}").text
    assert read(chat, "Work.md") == NOTE


@pytest.mark.parametrize("verb", ["tick", "later"])
def test_an_ignored_reminder_is_listed_until_it_is_answered(chat, now, verb):
    remind(chat, now, say="Water the fern", at="+1h")
    fire(chat, now, 3600)
    (run,) = chat.home.task_finder.ignored()
    answered = press(chat, now, f"{verb} r{run.id}")
    assert "Water the fern" in answered.text
    assert not chat.home.task_finder.ignored()
    assert "Done" in chat.press(answered, "Undo").buttons
    assert chat.home.task_finder.ignored() == [run]
    assert not Jobs(chat.home.store).count()


def test_a_repeating_reminder_is_listed_once_and_not_after_it_is_removed(chat, now):
    job = remind(chat, now, say="Stretch", every="1h")
    for _ in range(3):
        fire(chat, now, 3600)
    assert len(chat.home.task_finder.ignored()) == 1
    Jobs(chat.home.store).remove(job.id)
    assert not chat.home.task_finder.ignored()


def test_a_reminder_can_be_put_off_or_ticked_before_it_comes(chat, now):
    job = remind(chat, now, say="Call Ann", at="2027-01-04T15:00", notes=["Home"])
    assert "tomorrow 15:00" in press(chat, now, f"later j{job.id}").text
    ticked = press(chat, now, f"tick j{job.id}")
    assert "[x] Call Ann" in read(chat)
    assert not Jobs(chat.home.store).count()
    chat.press(ticked, "Undo")
    assert (read(chat), Jobs(chat.home.store).count()) == (NOTE, 1)
