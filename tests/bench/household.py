"""Times a reply when the same person writes again, and when the other does."""

import statistics
import tempfile
import time
from pathlib import Path

from tests.fakes.telegram import OWNER
from tests.install import Install

OTHER, ROUNDS = 2002, 6


def seconds(brain, user):
    time.sleep(1.1)  # Telegram's flood rule.
    start = time.perf_counter()
    brain.say("Hello", user=user)
    return time.perf_counter() - start


def main():
    users = f"{OWNER},{OTHER}"
    with (
        tempfile.TemporaryDirectory() as folder,
        Install(Path(folder), ALLOWED_USER_IDS=users) as brain,
    ):
        brain.start().say("Hello")
        order = [OTHER, OWNER] * (ROUNDS // 2)
        times = [(seconds(brain, user), seconds(brain, user)) for user in order]
    for name, each in zip(
        ("the other person", "the same person"), zip(*times, strict=True), strict=True
    ):
        print(f"{name}: {statistics.median(each):.2f} s")


if __name__ == "__main__":
    main()
