"""python -m tests.bench.chaos [MESSAGES [KILLS [SEED]]]"""

import json
import random
import shutil
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from tests.bench.chaos import KILLS, Chaos
from tests.install import Install

CUT_OFF = """SELECT count(*) FROM turns
    WHERE state = 'failed' AND 'turn:' || id IN (SELECT changeset FROM journal)"""


def main(messages=1000, kills=100, seed=1):
    order = random.Random(seed).sample(KILLS, len(KILLS))
    folder = Path(tempfile.mkdtemp(prefix="chaos-"))
    with Install(folder) as install:
        chaos, start = Chaos(install, seed), time.monotonic()
        install.start()
        tally = chaos.run(messages, list(islice(cycle(order), kills)))
        turns = install.query("SELECT count(*) FROM turns")[0][0]
        cut_off = install.query(CUT_OFF)[0][0]
    owner, killed = chaos.owner, chaos.traps.kills
    print(f"{len(owner.chats)} messages, {turns} turns, {time.monotonic() - start:.0f} s")
    print(f"{killed.total()} kills {dict(killed)}, {chaos.faults} service faults")
    print(f"{len(owner.ticked)} ticks by the agent, {len(owner.taps)} by a button")
    print(f"{len(owner.receipts)} photos with words, {owner.browser.files} files from the web")
    print(f"{owner.browser.repeats} messages that the browser sent again")
    print(f"{chaos.one_request_turns} turns answered in one request")
    print(f"{cut_off} turns that failed after they had changed a note")
    for name, found in tally.items():
        print(f"{name}: {len(found)}", *found[:10])
    if any(tally.values()):
        (folder / "asks.json").write_text(json.dumps([ask.turn for ask in install.model.asks]))
        sys.exit(f"The vault, the state, the log and the model's requests are in {folder}.")
    shutil.rmtree(folder)


main(*map(int, sys.argv[1:]))
