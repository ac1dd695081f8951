"""Reminders, jobs and the nightly pass, through `brain run` with an instant model.

python -m tests.bench.jobs fire [JOBS]                how late a reminder is, with so many stored
python -m tests.bench.jobs nightly [NOTES [ENTRIES]]  a pass over a day of this many entries
python -m tests.bench.jobs reports [NOTES]            the brief and the review, with no model
"""

import resource
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from brain.agent.chat.pause import PAUSE, Pause
from brain.agent.claude.hooks import Cause
from brain.channels.terminal.messages import capture
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from tests.bench import kept
from tests.bench.kept import home_of
from tests.bench.turns import megabytes
from tests.fakes.server import wait_for
from tests.install import Install, children

REMINDERS, GAP_SECONDS = 15, 1.1  # Telegram takes a message a second.


def timed(brain, *arguments):
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    assert brain.cli(*arguments).returncode == 0
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"brain {' '.join(arguments[:2])}: {wall:.2f} s ({cpu:.2f} s of CPU)")


def fire(brain, stored=10_000):
    home = home_of(brain)

    def add(**order):
        return Jobs(home.store).add(
            JobRequest(**order).job(home.vault, home.clock.zone, time.time()), time.time()
        )

    def applier(text):
        return brain.telegram.wait_sent(text, seconds=120)["at"] - time.perf_counter() + time.time()

    with home.store.transaction():
        for number in range(stored):
            add(say=f"Stored {number}", cron=f"{number % 60} {number % 24} 29 2 *")
    brain.start()
    brain.say("hello")
    print(f"first model request: {brain.model.asks[0].size / 1000:.1f} KB")
    due = [add(say=f"Ping {n}.", at="+3s") for n in range(REMINDERS) if not time.sleep(GAP_SECONDS)]
    late = [1000 * (applier(job.job.text) - job.next_run) for job in due]
    print(f"reminder late, {stored} jobs: median {median(late):.0f} ms, worst {max(late):.0f} ms")
    job = add(prompt="Look around", at="+1s")
    print(f"prompt job, from cold to its reply: {applier('Look around') - job.next_run:.1f} s")
    wait_for(lambda: not children(brain.pid("jobs")), 60)
    print(f"jobs unit at idle, after that job: {megabytes([brain.pid('jobs')]):.0f} MB PSS")
    start = time.perf_counter()
    print(f"/jobs: {1000 * (brain.say('/jobs')['at'] - start):.0f} ms")
    timed(brain, "jobs", "add", "--say", "One more", "--every", "1d")
    timed(brain, "jobs", "list")
    timed(brain, "jobs", "next", "--cron", "30 2 * * *", "--tz", "Europe/Berlin")


def nightly(brain, entries=1000):
    home = home_of(brain)
    for number in range(entries):
        capture(home, f"Thought number {number}, about the pilot and who should run it.")
    home.store.run("UPDATE entries SET filed = revision, state = 'filed'")
    brain.start()
    for label in (f"{entries} entries", "nothing new"):
        seen, asks, start = len(brain.telegram.sent), len(brain.model.asks), time.perf_counter()
        brain.telegram.say("/process")
        seconds = brain.telegram.wait_sent("Nightly pass, ", 900, seen)["at"] - start
        requests = len(brain.model.asks) - asks
        print(f"pass, {label}: {seconds:.1f} s, {requests} model requests")


def reports(brain):
    """Time the process that `brain-jobs` starts for each, from its start to its end."""
    home = home_of(brain)
    meeting = f"- [ ] Tea with Dana #appointment ⏰ {home.clock.today()} 23:59\n"
    brain.write("Tasks.md", meeting)
    brain.write("People/Dana Reyes.md", "A client.")
    brain.cli("index")
    PAUSE.set(home.store, Pause(cause=Cause.CRASHED, until=time.time() + 600, failures=1))
    for name in ("morning", "weekly"):
        brain.query("REPLACE INTO facts VALUES (?, '[0, \"\"]')", f"report:{name}")
        start, env = time.perf_counter(), brain.env | {f"{name.upper()}_TIME": "00:00"}
        brain.cli("unit", "job-builtin", env=env, check=True)
        seconds = time.perf_counter() - start
        title = brain.query("SELECT text FROM outbox")[-1][0].splitlines()[0]
        print(f"{title}: {seconds:.2f} s")


def main(what, *numbers):
    if what == "fire":
        with tempfile.TemporaryDirectory() as scratch, Install(Path(scratch)) as brain:
            fire(brain, *numbers)
    else:
        notes, *rest = numbers or [10_000]
        print(f"{notes} notes")
        with kept.install(notes) as brain:
            {"nightly": nightly, "reports": reports}[what](brain, *rest)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
