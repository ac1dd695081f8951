"""What Discord costs and how quickly it answers, beside Telegram in the same install.

python -m tests.bench.discord
"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.bench.chaos import IDLE
from tests.bench.turns import megabytes
from tests.fakes.discord import RATE_COUNT, RATE_SECONDS
from tests.fakes.server import wait_for
from tests.install import Install

TEXTS, MISSED = 15, 500


def main():
    with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as brain:
        discord, telegram = brain.add_discord(), brain.telegram
        brain.start()
        discord.wait_reply(discord.say("warm up"))
        brain.say("warm up")
        times = {
            "Discord, to the 👀": [],
            "Discord, to the reply": [],
            "Telegram, to the reply": [],
        }
        seen, replied, beside = times.values()
        for number in range(TEXTS):
            time.sleep(RATE_SECONDS / RATE_COUNT)
            start = time.perf_counter()
            discord.wait_reply(discord.say(f"Text {number}"))
            seen.append(discord.calls["react"][-1]["at"] - start)
            replied.append(discord.calls["send"][-1]["at"] - start)
            time.sleep(0.1)
            start = time.perf_counter()
            beside.append(telegram.wait_reply(telegram.say(f"Text {number}"))["at"] - start)
        for label, seconds in times.items():
            print(f"{label}: {statistics.median(seconds) * 1000:.0f} ms")
        for unit in ("discord", "bot"):
            print(f"{unit}: {megabytes([brain.pid(unit)]):.0f} MB PSS")

        brain.stop()
        for number in range(MISSED):
            discord.say(f"Missed {number}")
        pages = len(discord.calls["history"])
        brain.start()
        wait_for(lambda: f"Missed {MISSED - 1}" in brain.daily)
        seconds = time.perf_counter() - discord.calls["history"][pages]["at"]
        print(f"{brain.daily.count('Missed ')} missed messages in the daily note: {seconds:.1f} s")
        wait_for(lambda: brain.query(IDLE)[0][0], 300)


if __name__ == "__main__":
    main()
