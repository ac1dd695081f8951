"""Times the terminal: `python -m tests.bench.terminal [FOLDER_OF_SOURCE WORDS]`."""

import os
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.install import Install, children
from tests.pane import Terminal


def timed(name, work, runs=10, in_pane=False):
    """CPU time is that of the commands run, without the units. A pane's is not known."""
    walls, before = [], sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for run in range(runs):
        start = time.perf_counter()
        work(run)
        walls.append(time.perf_counter() - start)
    cpu = (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / runs
    line = f"{name}: median {statistics.median(walls) * 1000:.0f} ms"
    print(line if in_pane else f"{line}, CPU {cpu * 1000:.0f} ms")


def open_chat(brain):
    with Terminal(brain, "chat") as chat:
        chat.wait("· ready")


def first_request(brain, name):
    brain.cli("ask", "/clear")
    brain.cli("ask", "hello")
    print(f"First request, {name}: {brain.model.asks[-1].size:,} bytes")


def cpu_of(chat):
    (pid,) = children(int(chat.tmux("display", "-p", "#{pane_pid}")))
    ticks = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def long_reply(ask):
    part = "## Part {0}\n\nSome **bold** words.\n\n- one\n- two\n\n```python\nx = {0}\n```\n\n"
    for line in "".join(map(part.format, range(100))).splitlines(True):
        time.sleep(0.01)
        yield line
    yield "The end."


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Install(Path(folder), TELEGRAM_BOT_TOKEN="") as brain,
    ):
        timed("brain --help", lambda _: brain.cli("--help"))
        first_request(brain.start(), "no workspace")
        timed("brain ask", lambda run: brain.cli("ask", f"question {run}"))
        timed("brain chat, to its prompt", lambda _: open_chat(brain), 5, in_pane=True)
        brain.model.default = lambda ask: f"Answer to {ask.words}"
        brain.model.on("at length", long_reply)
        with Terminal(brain, "chat") as chat:
            chat.wait("· ready")
            print(f"brain chat, to its prompt: CPU {(before := cpu_of(chat)) * 1000:.0f} ms")
            chat.send("at length").wait("The end.")
            print(f"A reply of 1,100 streamed lines: CPU {cpu_of(chat) - before:.1f} s")
            timed(
                "Enter to reply",
                lambda run: chat.send(f"{run}?").wait(f"Answer to {run}?"),
                in_pane=True,
            )
        project = brain.folder / "project"
        for number in range(10_000):
            file = project / f"part{number % 100}/module{number}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"def function{number}(value):\n    return value + 1\n" * 100)
        brain.cli("ask", f"/add-dir {project}")
        first_request(brain, "with a workspace")
        timed("brain search, 10,000 source files", lambda _: brain.cli("search", "function77"), 3)
        if sys.argv[1:]:
            brain.cli("ask", f"/add-dir {os.path.abspath(sys.argv[1])}")
            timed("brain search, with that folder", lambda _: brain.cli("search", *sys.argv[2:]), 3)


if __name__ == "__main__":
    main()
