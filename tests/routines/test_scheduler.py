"""The clock and the outcomes of runs, with the time passed in."""

import time
from dataclasses import replace
from datetime import datetime

import pytest

from brain.agenda.reminders import ignored
from brain.channels.rendering import render
from brain.commands.undoing import undo
from brain.routines.builtin import BuiltIns
from brain.routines.scheduler import Scheduler
from brain.schedule.job import JobKind, JobRequest
from brain.schedule.jobs import Jobs, JobState
from brain.schedule.reminders import TOMORROW
from brain.schedule.runs import Runs
from brain.vault.journal import AGENT

NOW = int(time.time())
MISSED = "Earlier times were missed."


def in_january(home, moment):
    return datetime.fromisoformat(f"2027-01-{moment}").replace(tzinfo=home.clock.zone).timestamp()


def fire(home, now):
    is_on = home.settings.cron_enabled
    return Scheduler(home.store, home.i18n, home.reminders, home.outcomes, is_on=is_on).fire(now)


def add(home, changeset=None, **order):
    return Jobs(home.store, changeset and (changeset, AGENT)).add(
        JobRequest(**order).job(home.vault, home.clock.zone, NOW, None), NOW
    )


def said(home):
    return [text for (text,) in home.store.rows("SELECT text FROM outbox ORDER BY id")]


def due_run(home, now, kind=JobKind.PROMPT):
    fire(home, now)
    return Runs(home.store).first_due(kind, now)


def test_each_time_fires_once_and_downtime_makes_one_late_run(home):
    add(home, say="Drink", every="1h")
    for seconds in (3599, 3600, 3601):
        fire(home, NOW + seconds)
    assert said(home) == ["⏰ Drink"]
    assert fire(home, NOW + 10.5 * 3600) == NOW + 11 * 3600
    assert ["late" in text for text in said(home)] == [False, True]


@pytest.mark.parametrize(
    ("order", "back", "remark"),
    [
        ({"cron": "0 8 * * *"}, "05 10:00", "This is late. It was due today 08:00."),
        ({"cron": "0 8 * * *"}, "09 10:00", f"This is late. It was due today 08:00. {MISSED}"),
        ({"cron": "0 8 * * *"}, "09 08:00", MISSED),
        ({"cron": "0 8,20 * * *"}, "09 21:00", f"This is late. It was due today 20:00. {MISSED}"),
        ({"cron": "* 0-11 * * *"}, "29 21:00", f"This is late. It was due today 11:59. {MISSED}"),
        (
            {"every": "1d"},
            "09 20:00",
            f"This is late. It was due Friday 2027-01-08 22:00. {MISSED}",
        ),
        (
            {"cron": "0 8 * * *", "until": "2027-01-07"},
            "09 10:00",
            f"This is late. It was due Thursday 2027-01-07 08:00. {MISSED}",
        ),
        (
            {"at": "2027-01-05T08:00"},
            "09 10:00",
            "This is late. It was due Tuesday 2027-01-05 08:00.",
        ),
    ],
)
def test_a_late_reminder_names_the_last_time_that_it_missed(home, now, order, back, remark):
    now.at = in_january(home, "04 22:00")
    job = JobRequest(say="Pill", **order).job(home.vault, home.clock.zone, now.at, None)
    Jobs(home.store).add(job, now.at)
    now.at = in_january(home, back)
    fire(home, now.at)
    assert said(home) == [f"⏰ Pill\n\n{remark}"]


def test_a_late_reminder_is_listed_and_snoozed_by_its_last_time(home, now):
    now.at = in_january(home, "04 22:00")
    job = JobRequest(say="Pill", cron="0 8,20 * * *").job(home.vault, home.clock.zone, now.at, None)
    Jobs(home.store).add(job, now.at)
    now.at = in_january(home, "09 21:00")
    fire(home, now.at)
    (item,) = ignored(home.clock, home.task_finder)
    assert (item.day.day, item.time.hour, item.overdue) == (9, 20, False)
    snoozed = home.reminders.snooze(Runs(home.store).get(item.run), TOMORROW, Jobs(home.store))
    assert snoozed.next_run == in_january(home, "10 20:00")


def test_a_job_that_cannot_be_read_harms_no_other(home):
    broken = add(home, say="Broken", every="1h")
    add(home, say="Whole", every="1h")
    home.store.run("UPDATE jobs SET job = '{' WHERE id = ?", broken.id)
    fire(home, NOW + 3600)
    alert, reminder = said(home)
    assert f"brain jobs enable {broken.id}" in alert
    assert reminder == "⏰ Whole"
    assert Jobs(home.store).remove(broken.id).state is JobState.DISABLED


def test_nothing_fires_while_cron_is_off(home):
    add(home, say="Drink", every="1h")
    off = replace(home, settings=home.settings.model_copy(update={"cron_enabled": False}))
    assert fire(off, NOW + 3600) is None
    assert said(home) == []


def test_only_failures_in_a_row_disable(home):
    number = add(home, prompt="Look", every="1h").id
    for hour, works in enumerate([False, False, True, False, False, False], 1):
        assert Jobs(home.store).get(number).state is JobState.ACTIVE
        run = due_run(home, NOW + hour * 3600)
        (home.outcomes.succeeded if works else home.outcomes.failed)(run, "So it went.")
    assert Jobs(home.store).get(number).state is JobState.DISABLED
    assert due_run(home, NOW + 99 * 3600) is None


def test_a_held_up_run_is_kept_and_later_times_join_it(home):
    add(home, prompt="Look", every="1h")
    first = due_run(home, NOW + 3600)
    for hour in range(2, 7):
        home.outcomes.held_up(first, "limit")
        assert due_run(home, NOW + hour * 3600).id == first.id
    assert home.store.value("SELECT failures FROM jobs") == 0


@pytest.mark.parametrize(
    ("reply", "is_sent"),
    [("[SILENT]", 0), ("**[SILENT]** all well", 0), ("None.\n[SILENT]", 0), ("No [SILENT] now", 1)],
)
def test_silent_suppresses_delivery(home, reply, is_sent):
    add(home, prompt="Look", every="1h")
    home.outcomes.succeeded(due_run(home, NOW + 3600), reply)
    assert len(said(home)) == is_sent


def test_a_retried_turn_makes_no_twin(home):
    first, second = (add(home, f"turn:{n}", say="Call", at="2099-01-01T09:00") for n in (1, 2))
    assert first == second


def test_undo_keeps_a_later_edit(home):
    number = add(home, "turn:1", say="Call", every="1h").id
    for changeset, text in (("turn:2", "Write"), ("turn:3", "Visit")):
        jobs = Jobs(home.store, (changeset, AGENT))
        jobs.edit(
            number,
            JobRequest(say=text).job(home.vault, home.clock.zone, NOW, jobs.get(number).job),
            NOW,
        )
    assert not undo(home, "turn:2").whole
    assert undo(home, None).whole
    assert Jobs(home.store).get(number).job.text == "Write"


@pytest.mark.parametrize(
    "text",
    [
        "# 1 *a* _b_ `c` <d> [e](f) $5 a\\b &amp; ||g||",
        "1. x\n- y\n> z",
        "[A_b] http://a.b/c_d_e",
    ],
)
def test_a_reminder_shows_its_text_as_it_is(home, text):
    add(home, say=text, at="+60s")
    fire(home, NOW + 60)
    assert render(said(home)[0])[0].text == f"⏰ {text}"


def test_the_daily_note_is_made_once_and_in_silence(home):
    add(home, builtin="daily-note", every="1h")
    note = home.vault.root / home.vault.daily_note(home.clock.today())
    BuiltIns(home.store, home.index, home.i18n, home.outcomes).carry_out(
        due_run(home, NOW + 3600, JobKind.BUILTIN)
    )
    assert note.exists()
    note.write_text("Mine")
    BuiltIns(home.store, home.index, home.i18n, home.outcomes).carry_out(
        due_run(home, NOW + 7200, JobKind.BUILTIN)
    )
    assert (note.read_text(), said(home)) == ("Mine", [])
