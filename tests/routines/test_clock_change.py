import pytest

from brain.channels.terminal.messages import capture
from brain.routines.scheduler import Scheduler
from brain.schedule.jobs import Jobs
from brain.store.entries import Entries
from brain.store.outbox import Outbox
from tests.routines.test_scheduler import NOW, add, fire, said

DAY = 86400
TIMINGS = [{"cron": "0 9 * * *"}, {"every": "2h"}, {"at": "+20d"}]


def due_times(home):
    return {stored.id: stored.next_run for stored in Jobs(home.store).soonest()}


@pytest.mark.parametrize("ahead", [3 * 3600, 30 * DAY, 365 * DAY])
@pytest.mark.parametrize("restarts", [True, False])
def test_reminders_are_due_as_before_once_the_clock_is_right(home, ahead, restarts):
    for timing in [*TIMINGS, {"prompt": "Look", "at": "+2h"}]:
        add(home, **timing if "prompt" in timing else timing | {"say": "Call"})
    before = due_times(home)
    running = Scheduler(home.store, home.i18n, home.reminders, home.outcomes, is_on=True)
    for now in (NOW + ahead, NOW):
        fire(home, now) if restarts else running.fire(now)
    assert due_times(home) == before


@pytest.mark.parametrize("behind", [3 * DAY, 400 * DAY, NOW - 1000], ids=["3d", "400d", "1970"])
def test_a_clock_that_was_behind_fires_nothing_out_of_turn(home, behind):
    for timing in TIMINGS:
        add(home, say="Call", **timing)
    before = due_times(home)
    for now in (NOW - behind, NOW - behind - 9 * DAY, NOW):
        fire(home, now)
    assert (due_times(home), said(home)) == (before, [])


def test_a_small_correction_repeats_no_reminder(home):
    add(home, say="Drink", every="1h")
    for seconds in (3610, 3590, 3600):
        fire(home, NOW + seconds)
    assert len(said(home)) == 1


@pytest.mark.parametrize("back", [600, 3 * 3600, DAY])
@pytest.mark.parametrize("delay", [0, 40])
@pytest.mark.parametrize("timing", [{"cron": "0 9 * * *"}, {"every": "1d"}, {"every": "2h"}])
def test_a_clock_that_is_set_back_across_a_reminder_does_not_repeat_it(home, timing, delay, back):
    add(home, say="Pills", **timing)
    (due,) = due_times(home).values()
    fire(home, due + delay)
    (following,) = due_times(home).values()
    for now in (due + delay - back, due - 60, due, following - 1):
        fire(home, now)
    assert len(said(home)) == 1
    fire(home, following)
    assert len(said(home)) == 2


def test_messages_and_alerts_do_not_wait_for_the_wrong_date(home, now):
    now.at = NOW + 365 * DAY
    entry = capture(home, "hello").id
    home.alerts.report("fault", "It fails.")
    now.at = NOW
    fire(home, NOW)
    assert Entries(home.store).get(entry).due_at == Outbox(home.store).get(1).due_at == NOW
    home.alerts.report("fault", "It fails.")
    assert said(home) == ["It fails."] * 2
