"""Reminders, jobs and the nightly pass, through `brain run` with an instant model.

python -m tests.bench.jobs fire [JOBS]       how late a reminder is, with this many jobs stored
python -m tests.bench.jobs nightly [ENTRIES] a pass over a day of this many entries
"""

import resource
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from brain.channels.terminal.messages import capture
from brain.home import Home
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from brain.settings import Settings
from tests.bench import vaults
from tests.bench.turns import megabytes
from tests.fakes.server import wait_for
from tests.install import Install, children

REMINDERS, GAP_SECONDS = 15, 1.1  # Telegram takes a message a second.


def home_of(brain):
    return Home.open(Settings.of(brain.env, brain.folder / ".env"))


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
    vaults.generate(brain.vault, 10_000)
    home = home_of(brain)
    for number in range(entries):
        capture(home, f"Thought number {number}, about the pilot and who should run it.")
    home.store.run("UPDATE entries SET filed = revision, state = 'filed'")
    brain.cli("index")
    brain.start()
    for label in (f"{entries} entries", "nothing new"):
        seen, asks, start = len(brain.telegram.sent), len(brain.model.asks), time.perf_counter()
        brain.telegram.say("/process")
        seconds = brain.telegram.wait_sent("Nightly pass, ", 900, seen)["at"] - start
        requests = len(brain.model.asks) - asks
        print(f"pass, 10,000 notes, {label}: {seconds:.1f} s, {requests} model requests")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Install(Path(scratch)) as install:
        {"fire": fire, "nightly": nightly}[sys.argv[1]](install, *map(int, sys.argv[2:]))
