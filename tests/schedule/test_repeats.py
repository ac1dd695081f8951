"""Repeats that end, that keep their time of day, and that fall on a month's last days."""

from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from brain.errors import BrainError
from brain.routines.scheduler import Scheduler
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs

ZONE = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 26, 9, tzinfo=ZONE).timestamp()  # The clocks go forward on the 28th.


def job(home, old=None, now=NOW, **asked):
    return JobRequest(say="Pill", **asked).job(home.vault, ZONE, now, old)


def times(job, count=4, now=NOW):
    found = islice(job.timing.times_after(now), count)
    return ", ".join(f"{datetime.fromtimestamp(at, ZONE):%m-%d %H:%M}" for at in found)


@pytest.mark.parametrize(
    ("asked", "runs"),
    [
        ({"every": "1d"}, "03-27 09:00, 03-28 09:00, 03-29 09:00, 03-30 09:00"),
        ({"every": "24h", "until": "2x"}, "03-27 09:00, 03-28 10:00"),
        ({"every": "16w"}, "07-16 09:00, 11-05 09:00, 02-25 09:00, 06-16 09:00"),
        (
            {"every": "1d", "start": "2027-03-27T02:30", "until": "3 times"},
            "03-27 02:30, 03-28 03:00, 03-29 02:30",
        ),
        ({"cron": "0 22 * * *", "until": "2027-03-27"}, "03-26 22:00, 03-27 22:00"),
        ({"every": "1h", "until": "2027-03-26T11:00"}, "03-26 10:00, 03-26 11:00"),
        ({"cron": "0 8 * * 5L"}, "04-30 08:00, 05-28 08:00, 06-25 08:00, 07-30 08:00"),
        ({"cron": "0 8 * jul FRIL", "until": "1"}, "07-30 08:00"),
        ({"cron": "0 8 LW 2,5,7,10 *"}, "05-31 08:00, 07-30 08:00, 10-29 08:00, 02-29 08:00"),
    ],
    ids=str,
)
def test_the_runs(home, asked, runs):
    assert times(job(home, **asked)) == runs


@pytest.mark.parametrize(
    "asked",
    [
        {"at": "+1h", "until": "3x"},
        {"every": "1d", "until": "0"},
        {"every": "1d", "until": "5000x"},
        {"every": "1w", "until": "2027-03-27"},
        {"every": "1d", "until": "soon"},
        {"every": "5000w", "until": "1000x"},
        {"cron": "0 9 LW * 1"},
    ],
    ids=str,
)
def test_what_cannot_be_is_refused(home, asked):
    with pytest.raises(BrainError):
        job(home, **asked)


def test_another_hour_keeps_the_count_and_never_lifts_it(home):
    old, later = job(home, cron="0 10 * * *", until="3x"), NOW + 6 * 3600
    assert times(job(home, old, later, cron="0 11 * * *"), now=later) == "03-27 11:00, 03-28 11:00"
    assert times(job(home, old, until="never")).endswith("03-29 10:00")


def test_a_job_goes_after_its_last_run(home):
    jobs = Jobs(home.store)
    assert "until 2027-03-28 09:00" in home.job_text.line(
        jobs.add(job(home, every="1d", until="2x"), NOW)
    )
    scheduler = Scheduler(home.store, home.i18n, home.reminders, home.outcomes, is_on=True)
    for hour in range(5 * 24):
        scheduler.fire(NOW + hour * 3600)
    assert (home.store.value("SELECT count(*) FROM outbox"), jobs.count()) == (2, 0)


def test_a_stored_job_that_had_slipped_an_hour_does_not_run_twice_that_day(home):
    timing = job(home, every="1d").timing
    early = timing.at + 2 * 86400 - 2 * 3600
    assert timing.next_after_run(early, early) == timing.at + 3 * 86400 - 3600
