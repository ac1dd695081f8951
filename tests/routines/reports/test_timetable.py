"""Each brief, review and reminder comes once, whatever the clock and the processes do."""

import random

import pytest

from brain.channels.terminal.messages import capture
from brain.errors import SetupError
from brain.routines.doctor.report import Report
from brain.routines.reports import morning, timetable
from brain.routines.scheduler import Scheduler
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from tests.fakes.telegram import TOKEN, FakeTelegram
from tests.routines.reports.sample import Owner, at


def run(owner, start, end, seed=0):
    """Step as `brain-jobs` does, with restarts, while nothing answers for the model."""
    chance, owner.now.at, seen, scheduler = random.Random(seed), at(start), [], None
    while (now := owner.now.at) < at(end):
        if scheduler is None or chance.random() < 0.2:
            owner.restart()
            home = owner.home
            scheduler = Scheduler(home.store, home.i18n, home.reminders, home.outcomes, is_on=True)
        wakes = [scheduler.fire(now), *timetable.wanted_at(home.settings, home.store)]
        home.reports.send_due()
        seen += [(f"{home.clock.local():%d %H:%M}", each.text[0]) for each in owner.received()]
        owner.now.at = max(now + 1, min([now + 4 * 3600, *filter(None, wakes)]))
    return seen


@pytest.mark.parametrize("seed", range(3))
def test_a_week_with_the_model_down_delivers_each_once(tmp_path, now, seed):
    """The clocks go forward on Sunday, 28 March."""
    now.at = at("03-23 07:00")
    owner = Owner(tmp_path, now)
    owner.note("daily/2027-03-23.md", "## 07:00 [text]", "A start.")
    job = JobRequest(say="Pills", cron="0 9 * * *").job(
        owner.home.vault, owner.home.clock.zone, now.at
    )
    Jobs(owner.home.store).add(job, now.at)

    seen = run(owner, "03-23 07:00", "03-24 08:30", seed)
    seen += run(owner, "03-24 06:30", "03-25 07:00", seed)  # The clock is set back two hours.
    seen += run(owner, "03-26 11:00", "03-30 07:00", seed)  # It was down for over a day.

    def times(sign):
        return [time for time, first in seen if first == sign]

    assert times("☀") == ["23 08:00", "24 08:00", "26 11:00", "27 08:00", "28 08:00", "29 08:00"]
    assert times("⏰") == ["23 09:00", "24 09:00", "26 11:00", "27 09:00", "28 09:00", "29 09:00"]
    assert times("📊") == times("Y") == ["28 18:03"]
    assert len(seen) == 14
    assert [file.name for file in tmp_path.glob("vault/reviews/*")] == ["2027-W12 review.md"]


def test_a_wrong_clock_neither_silences_nor_repeats_the_brief(owner):
    owner.settings["WEEKLY_TIME"] = "off"
    assert len(run(owner, "03-10 07:55", "03-10 09:00")) == 1
    assert run(owner, "01-01 12:00", "01-01 13:00") == []
    assert run(owner, "03-10 09:00", "03-10 10:00") == []
    assert len(run(owner, "09-01 12:00", "09-01 13:00")) == 1
    assert run(owner, "03-10 10:00", "03-11 12:00") == [("11 08:00", "☀")]


@pytest.mark.parametrize(("first", "last"), [("03-27", "03-29"), ("10-30", "11-01")])
def test_a_time_that_the_clocks_skip_or_repeat_comes_once(tmp_path, now, first, last):
    owner = Owner(tmp_path, now, MORNING_TIME="2:30", WEEKLY_TIME="off")
    assert len(run(owner, f"{first} 12:00", f"{last} 12:00")) == 2


def test_a_new_time_does_not_repeat_the_day_or_the_week_and_off_is_silent(owner):
    assert len(run(owner, "03-14 07:55", "03-14 19:00")) == 2
    owner.settings |= {"MORNING_TIME": "20:00", "WEEKLY_TIME": "monday 7:00"}
    assert run(owner, "03-14 19:00", "03-15 21:00") == [("15 20:00", "☀")]
    owner.settings |= {"MORNING_TIME": "off", "WEEKLY_TIME": "off"}
    assert run(owner, "03-21 07:00", "03-23 07:00") == []


def test_missed_weeks_make_one_review_of_the_latest(owner):
    (review,) = owner.reports_at("04-06 07:00")
    assert review.text == "📊 Your week, 29 Mar – 4 Apr\nNothing was recorded this week."


@pytest.mark.parametrize(
    ("setting", "due"),
    [("17:00", "03-14 17:00"), ("FRI 9:30", "03-12 09:30"), ("Saturday, 10:00", "03-13 10:00")],
)
def test_the_weekly_time_as_people_write_it(owner, setting, due):
    owner.settings["WEEKLY_TIME"] = setting
    owner.restart()
    assert timetable.Weeks(owner.home.settings, owner.home.store).next_at() == at(due)


@pytest.mark.parametrize("setting", ["Sun", "Sunny 18:00", "Sun 24:00", "18:00 Sun"])
def test_another_weekly_time_is_refused(tmp_path, now, setting):
    with pytest.raises(SetupError, match=r"WEEKLY_TIME is not valid.*Sun 18:00"):
        Owner(tmp_path, now, WEEKLY_TIME=setting)


def test_a_brief_that_fails_says_so_once(owner, monkeypatch):
    monkeypatch.delattr(morning.Brief, "draw")
    (failure,) = owner.reports_at("03-10 08:00")
    assert "could not make the morning brief" in failure.text
    assert owner.reports_at("03-10 08:01") == []


@pytest.mark.parametrize("has_written", [False, True])
def test_the_first_report_says_what_it_is_and_greets_only_a_stranger(owner, has_written):
    with FakeTelegram() as telegram:
        owner.settings |= {"TELEGRAM_API_URL": telegram.url, "TELEGRAM_BOT_TOKEN": TOKEN}
        owner.restart()
        home = owner.home
        if has_written:
            capture(home, "Met Dana", home.owners.admin)
        for _ in range(2):
            home.doctor.send("🟢 All is well.")
        first, second = (message["text"] for message in telegram.sent)
    assert first.startswith("Hello!") is not has_written
    assert first.endswith("/doctor makes one at any time.\n\n🟢 All is well.")
    assert second == "🟢 All is well."


def test_the_green_report_is_the_last_line_and_a_red_one_comes_by_itself(owner):
    def check(time, healthy, *remarks):
        owner.now.at, seen = at(time), len(telegram.sent)
        owner.home.doctor.send_daily(Report(healthy, "The report", remarks))
        return len(telegram.sent) - seen

    with FakeTelegram() as telegram:
        owner.settings |= {"DOCTOR_TIME": "08:00", "TELEGRAM_API_URL": telegram.url}
        owner.settings |= {"TELEGRAM_BOT_TOKEN": TOKEN}
        owner.restart()
        assert check("03-10 07:51", True) == 1  # The first one says hello.
        assert owner.reports_at("03-10 08:00") == []
        assert check("03-10 08:01", True, "Queue: one was not delivered") == 0
        (brief,) = owner.reports_at("03-10 08:01")
        assert brief.text.splitlines()[1:] == ["🟢 All is well. Queue: one was not delivered"]

        assert check("03-11 08:00", False) == 1
        assert "🟢" not in owner.reports_at("03-11 08:00")[0].text

        assert check("03-11 12:00", True) == 0
        assert owner.reports_at("03-12 08:04") == []
        assert owner.reports_at("03-12 08:05")[0].text.endswith("well yesterday at 12:00.")
        assert "🟢" not in owner.reports_at("03-13 08:05")[0].text

        owner.settings["MORNING_TIME"] = "off"
        owner.restart()
        assert check("03-14 08:00", True) == 1
