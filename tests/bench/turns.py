"""From a message to its reply with an instant model, and what an installation costs at rest.

python -m tests.bench.turns [NOTES ...]     Vault sizes; by default 100.
python -m tests.bench.turns --year NOTES    With a year of history in `state.db`.
python -m tests.bench.turns --soak TURNS
"""

import argparse
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

from brain.vault.names import name_of
from tests.bench import history, kept, tools, vaults
from tests.fakes.deepgram import recording
from tests.fakes.model import reply, tool
from tests.fakes.server import wait_for
from tests.install import Install, children

TURNS, SOME, A_DAY, REST_SECONDS = 60, 20, 50, 20
CARD = "---\ntype: note\ndescription: A card\ntags: [a]\n---\nText.\n"


def family(pid):
    return [pid, *(relative for child in children(pid) for relative in family(child))]


def proc(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


def megabytes(pids):
    sizes = (re.search(r"^Pss: +(\d+)", proc(pid, "smaps_rollup"), re.M) for pid in pids)
    return sum(int(size[1]) for size in sizes if size) / 1024


def cpu_seconds(pids):
    ticks = (proc(pid, "stat").rpartition(") ")[2].split()[11:15] for pid in pids)
    return sum(int(tick) for own in ticks for tick in own) / os.sysconf("SC_CLK_TCK")


def timed(brain, label, send, count=SOME):
    times = []
    for number in range(count):
        time.sleep(0.1)  # An owner reads one reply before writing again.
        start = time.perf_counter()
        times.append((brain.telegram.wait_reply(send(number))["at"] - start) * 1000)
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"  {label:25} {statistics.median(times):5.0f} / {slow:.0f} ms", flush=True)


def time_pictures(brain, label, cards):
    pictures, times = brain.telegram.calls["sendPhoto"], []
    for card in cards:
        time.sleep(0.1)
        pictures.clear()
        start = time.perf_counter()
        brain.telegram.say(f"/graph {name_of(card)}")
        times.append((brain.telegram.wait(lambda: pictures)[0]["at"] - start) * 1000)
    print(f"  {label:25} {statistics.median(times):5.0f} / {max(times):.0f} ms", flush=True)


def capture(ask):
    name = f"thoughts/Card {ask.words.split()[1]}"
    cards = [tool("write_note", path=f"{name}{side}", content=CARD) for side in "ab"]
    return reply("Filed.", *cards, tool("schedule", say="Call back", at="+48h"))


def measure(brain, notes, year):
    cards = brain.cards
    words, say = vaults.Writer(seed=1).words, brain.telegram.say
    brain.model.on("capture", capture, "Filed.")
    brain.start().say("warm up")
    print(f"{notes} notes: first request {brain.model.asks[0].size / 1000:.1f} KB")
    if year:
        brain.say("capture first")
        time.sleep(2)  # Copies of a reply that is not yet marked as sent would all be sent.
        print(f"  with a year of history: {history.add_a_year(brain):.0f} MB")

    time.sleep(5)
    pids = family(brain.process.pid)
    used = cpu_seconds(pids)
    time.sleep(REST_SECONDS)
    share = (cpu_seconds(pids) - used) / REST_SECONDS
    print(f"  at rest: {megabytes(pids):.0f} MB PSS, {share:.1%} of a core")

    timed(brain, "text, median / p95", lambda _: say(words(12)), TURNS)
    timed(brain, "voice", lambda _: brain.telegram.voice(recording(words(12))))
    brain.model.asks.clear()
    timed(brain, "2 cards, a reminder", lambda number: say(f"capture {number} {words(12)}"))
    print(f"    in {len(brain.model.asked('capture')) / SOME:.0f} requests")
    for command in ("/undo", "/status", "/jobs", "/memory", "/cost"):
        timed(brain, command, lambda _, command=command: say(command))
    timed(brain, "/search", lambda _: say(f"/search {words(3)}"))
    timed(brain, "/note", lambda n: say(f"/note {name_of(cards[-n])}"))
    timed(brain, "/note, by part of a name", lambda n: say(f"/note {name_of(cards[-n])[1:]}"), 5)
    # The first cards are the most linked.
    time_pictures(brain, "/graph NAME", cards[len(cards) // 10 :][:5])
    time_pictures(brain, "/graph, the most linked", cards[:1] * 3)
    for command in (
        *(["--help"], ["add", "a note"], ["ask", "a question"], ["status"], ["log"], ["today"]),
        *(["search", words(2)], ["query", "SELECT type, count(*) FROM notes GROUP BY 1"]),
    ):
        times = []
        for _ in range(7):
            time.sleep(0.2)
            start = time.perf_counter()
            brain.cli(*command).check_returncode()
            times.append(time.perf_counter() - start)
        print(f"  brain {command[0]:19} {statistics.median(times) * 1000:5.0f} ms", flush=True)
    tools.measure(brain, cards)
    with max(brain.vault.glob("daily/*.md")).open("a") as today:
        today.writelines(f"\n## 09:00 [text]\n{words(25)}\n" for _ in range(1000))
    timed(brain, "text, 1,000 entries today", lambda _: say(words(12)))
    time.sleep(5)
    print(f"  after all this: {megabytes(family(brain.process.pid)):.0f} MB PSS")


def soak(brain, turns):
    """Messages are dated over many days, and the model reports its true input size, so that
    daily notes and compaction are as in life.
    """
    words = vaults.Writer(seed=1).words
    brain.model.counts_tokens = True
    brain.start()
    for number in range(1, turns + 1):
        brain.say(words(12), date=int(time.time()) - (turns - number) // A_DAY * 86400)
        brain.model.asks.clear()
        brain.telegram.sent.clear()
        if number % (turns // 10) == 0:
            wait_for(lambda: brain.pid("claude"))
            use = {unit: brain.pid(unit) for unit in ("bot", "session", "pane", "claude")}
            figures = (
                f"{unit} {megabytes([pid]):.0f} MB, {len(os.listdir(f'/proc/{pid}/fd'))} files"
                for unit, pid in use.items()
            )
            print(f"{number:5} turns: {'; '.join(figures)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", nargs="*", type=int, default=[100])
    parser.add_argument("--soak", type=int, metavar="TURNS")
    parser.add_argument("--year", action="store_true")
    options = parser.parse_args()
    if options.soak:
        with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as brain:
            soak(brain, options.soak)
    for notes in [] if options.soak else options.notes:
        with kept.install(notes) as brain:
            measure(brain, notes, options.year)


if __name__ == "__main__":
    main()
