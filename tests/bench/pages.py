"""How long each page of the web app takes, and what it weighs, through a running installation.

python -m tests.bench.pages [NOTES]     By default 10000. The targets are 50 ms and 150 KB.
"""

import json
import os
import re
import shutil
import statistics
import sys
import time
from functools import partial
from pathlib import Path
from urllib.parse import quote

from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from brain.vault.journal import AGENT
from brain.vault.schema import BUILT_IN
from tests.bench import kept, vaults
from tests.browser import signed_in

RUNS, EDITS, CHANGESETS, JOBS = 15, 5, 1000, 100
PAGES = "/ /timeline /search /people /projects /deals /changes /proposals /reminders"
MOST_LINKED = "SELECT target FROM links GROUP BY 1 ORDER BY count(target) DESC LIMIT 1"


def live_in(brain, cards, writer):
    """Give the journal and the schedule what some months leave there."""
    home = kept.home_of(brain)
    for number in range(CHANGESETS):
        changing = home.writer(f"turn:{number + 10**6}", AGENT)
        changing.rewrite(cards[number % 50], lambda text: f"{text}- {writer.words(12)}\n")
    for number in range(JOBS):
        request, now = JobRequest(say=writer.words(6), every=f"{number + 1}d"), home.clock.now()
        Jobs(home.store).add(request.job(home.vault, home.clock.zone, now), now)


def milliseconds(client, url):
    start = time.perf_counter()
    client.get(url).raise_for_status()
    return (time.perf_counter() - start) * 1000


def processor_milliseconds(pid):
    """All that a process has used so far. A busy machine hardly changes it."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")


def kilobytes(client, url):
    """The page with its style sheets and scripts, uncompressed, and with nothing cached."""
    page = client.get(url)
    parts = re.findall(r'(?:stylesheet" href|<script[^>]* src)="([^"]+)"', page.text)
    return (len(page.content) + sum(len(client.get(part).content) for part in parts)) / 1000


def main(notes=10_000):
    writer = vaults.Writer(seed=2)
    with kept.install(notes) as brain:
        cards = brain.cards
        live_in(brain, cards, writer)
        shutil.copy(BUILT_IN, brain.vault)  # With a schema's rules, health has more to check.
        brain.start().telegram.wait_reply(brain.telegram.say("/duplicates"), 600)
        (hub,) = json.loads(brain.cli("query", "--json", MOST_LINKED).stdout)
        pages = {url: url for url in PAGES.split()} | {
            "/search?q=": f"/search?q={writer.words(2)}",
            "a note": f"/note/{quote(cards[0])}",
            "the most linked note": f"/note/{quote(hub['target'])}",
            "a note's history": f"/history/{quote(cards[0])}",
            **{url: url for url in ("/status", "/health", "/graph")},
        }

        def after_an_edit(url):
            with (brain.vault / cards[-1]).open("a") as note:
                note.write(f"{writer.words(5)} [[{writer.random.choice(cards)}]]\n")
            time.sleep(0.2)
            return milliseconds(client, url)

        def timed(request, runs):
            before = processor_milliseconds(pid)
            median = statistics.median(request() for _ in range(runs))
            return f"{median:6.0f} / {(processor_milliseconds(pid) - before) / runs:<4.0f}"

        with signed_in(brain) as client:
            pid = brain.pid("web")
            print(f"{notes} notes. Median / processor ms: unchanged, and after an edit. Then KB.")
            for name, url in pages.items():
                weight = kilobytes(client, url)
                again = timed(partial(milliseconds, client, url), RUNS)
                edited = timed(partial(after_an_edit, url), 1 if url == "/graph" else EDITS)
                print(f"  {name:22} {again} {edited} {weight:5.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
