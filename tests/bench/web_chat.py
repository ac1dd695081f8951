"""Times the web app's start, capture and chat: `python -m tests.bench.web_chat`."""

import os
import re
import statistics
import tempfile
import time
from pathlib import Path

import httpx

from tests.browser import link_to
from tests.fakes.server import wait_for
from tests.install import Install


def timed(name, work, runs=20):
    walls = []
    for run in range(runs):
        start = time.perf_counter()
        work(run)
        walls.append(time.perf_counter() - start)
    print(f"{name}: {statistics.median(walls) * 1000:.0f} ms")


def usage(brain, field):
    pid = brain.pid("web")
    megabytes = int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
    ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))
    print(f"  {field} {megabytes >> 10} MB, CPU so far {ticks / os.sysconf('SC_CLK_TCK'):.2f} s")


def measure(brain, client, link):
    def send(text="", **options):
        client.post("/capture", data={"text": text}, **options).raise_for_status()

    timed("First request, with the unit's start", lambda _: client.get(link), 1)
    usage(brain, "VmRSS")
    brain.model.default = lambda ask: f"Answer to {ask.words}"
    with client.stream("GET", "/chat/stream") as stream:
        lines = stream.iter_lines()

        def ask(run):
            send(f"question {run}.")
            next(line for line in lines if f"Answer to question {run}." in line)

        timed("Send to the reply", ask)
    brain.model.default = lambda ask: "Filed."
    timed("The chat's page, with 40 messages", lambda _: client.get("/chat").raise_for_status())
    timed("Send to saved", lambda run: send(f"note {run}"))
    usage(brain, "VmRSS")
    content = os.urandom(200 << 20)
    timed("200 MB, to saved", lambda _: send(files={"file": ("large.bin", content)}), 1)
    timed("  and on to the vault", lambda _: wait_for(lambda: any(brain.vault.rglob("*.bin"))), 1)
    usage(brain, "VmHWM")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Install(Path(folder), TELEGRAM_BOT_TOKEN="") as brain,
    ):
        brain.start().cli("ask", "hello")
        link = link_to(brain)
        url = link.partition("/sign-in")[0]
        with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
            measure(brain, client, link)


if __name__ == "__main__":
    main()
