"""Brings back what a clock that was ahead has put off into the future, once it is right again."""

from brain.agent.chat.pause import PAUSE
from brain.capture.files import Files
from brain.clock import TOLERANCE_SECONDS
from brain.routines.nightly.state import PASS_STATE
from brain.schedule.jobs import Jobs, JobState
from brain.schedule.runs import Runs
from brain.store import Store, retry
from brain.store.entries import Entries
from brain.store.facts import Fact
from brain.store.outbox import Outbox

# A usage limit can last a week. A longer pause was reckoned by a wrong clock.
MAX_PAUSE_SECONDS = 8 * 86400
# A clock that is set back by up to this repeats no run. Beyond it, a silence would be the worse.
NO_REPEAT_SECONDS = 25 * 3600
# For each job that was brought forward, the time at which it had been due.
_DISPLACED = Fact[float | None]("displaced run:{}", None)


def recover(store: Store, now: float) -> None:
    """Reschedule all that is due later than it could be by this clock. It is safe to repeat."""
    with store.transaction():
        _revive_one_shots(store, now)
        _rewind_recurring(store, now)
        latest = now + max(retry.DELAYS) + TOLERANCE_SECONDS
        for queue in (Entries, Files, Outbox, Runs):
            queue(store).bring_forward(latest)
        if (pause := PAUSE.get(store)) and pause.until > now + MAX_PAUSE_SECONDS:
            PAUSE.clear(store)
        if state := PASS_STATE.get(store):
            if (state.retry_at or 0) > latest:
                state.retry_at = now
            if (state.first_day or "") > str(store.clock.local(now).date()):
                state.first_day = None
            PASS_STATE.set(store, state)


def was_never_due(store: Store, job_id: int, following: float | None) -> bool:
    """Return whether a job is due only because it was brought forward by a clock that was behind.

    That is so if its following run is the very one that it had before.
    """
    fact = _DISPLACED.of(str(job_id))
    if (displaced := fact.get(store)) is not None:
        fact.clear(store)
    return displaced is not None and displaced == following


def _revive_one_shots(store: Store, now: float) -> None:
    jobs = Jobs(store)
    for run in Runs(store).take_premature(now + TOLERANCE_SECONDS):
        if run.job_id is None or run.job.timing.repeats:
            continue
        if (stored := jobs.find(run.job_id)) is None:
            jobs.add(run.job, now, run.job_id)
        elif stored.state is JobState.ACTIVE and stored.next_run is None:
            jobs.set_next_run(stored.id, run.scheduled_at)


def _rewind_recurring(store: Store, now: float) -> None:
    jobs = Jobs(store)
    for stored in jobs.soonest():
        if stored.job and stored.job.timing.repeats and stored.next_run:
            timing = stored.job.timing
            last = Runs(store).last_time(stored.id)
            after = max(now, last) if last and last <= now + NO_REPEAT_SECONDS else now
            soonest = timing.next_after(max(after, now + TOLERANCE_SECONDS))
            if stored.next_run > (soonest or stored.next_run):
                displaced = _DISPLACED.of(str(stored.id))
                displaced.set(store, displaced.get(store) or stored.next_run)
                jobs.set_next_run(stored.id, timing.next_after(after))
