"""What a day of 50 messages in bursts sends to the model, weighted by the cache's prices.

python -m tests.bench.day [SEED ...]

The model is a script. It files with `reply` where that is offered, and otherwise replies in a
second request; it answers a question after one search. The silences are simulated, both for the
installation and for a cache that works as Anthropic describes its own.
"""

import hashlib
import random
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from tests.bench import vaults
from tests.fakes.model import reply, tool
from tests.fakes.server import wait_for
from tests.install import Install

NOTES, MESSAGES, BURSTS, WAKING_HOURS = 800, 50, 14, 15
KINDS = {"news": 24, "card": 8, "reminder": 6, "question": 9, "remark": 3}
# A cache's life in seconds, and the price of writing to it. Plain input costs 1.
CACHES, READ_PRICE = {"1h": (3600, 2), "5m": (300, 1.25)}, 0.1


class Cache:
    def __init__(self, seconds, write_price):
        self._seconds, self._write_price, self._used = seconds, write_price, {}

    def price(self, ask, now):
        """Return the request's bytes, each times its price."""
        digest, size, read, written = hashlib.sha256(), 0, 0, 0
        for block, is_marked in ask.marked_blocks:
            digest.update(block.encode())
            key, size = digest.digest(), size + len(block.encode())
            if is_held := now - self._used.get(key, float("-inf")) <= self._seconds:
                read = size
            if is_marked or is_held:
                self._used[key], written = now, size
        return read * READ_PRICE + (written - read) * self._write_price + size - written


def times(chance):
    """Return when each message comes: bursts at random, and 20 s to 3 min apart within one."""
    starts = [chance.uniform(0, WAKING_HOURS * 3600) for _ in range(BURSTS)]
    moments = list(starts)
    for _ in range(MESSAGES - BURSTS):
        burst = chance.randrange(BURSTS)
        starts[burst] += chance.uniform(20, 180)
        moments.append(starts[burst])
    return sorted(moments)


def script(kind, card, words, number):
    """Return the model's rounds for one message."""
    head = f"---\ntype: note\ndescription: {words(8)}\ntags: [a, b]\n---\n"
    call = {
        "news": tool("append_note", path=card, heading="Log", text=f"- {words(14)}"),
        "card": tool("write_note", path=f"thoughts/New {number}", content=head + words(30)),
        "reminder": tool("schedule", say=words(6), at="+48h"),
        "question": tool("search", query=words(3)),
    }.get(kind)
    text = words(45 if kind == "question" else 14)

    def first(ask):
        has_reply = any(each["name"].endswith("__reply") for each in ask.body["tools"])
        return reply(text, call) if has_reply and kind != "question" else call

    return [first, text] if call else [text]


def live_a_day(brain, ttl, seed):
    chance, words = random.Random(seed), vaults.Writer(seed=seed).words
    cards = vaults.generate(brain.vault, NOTES)
    brain.cli("index")
    brain.model.cache_ttl, brain.model.counts_tokens = ttl, True
    brain.start()
    kinds = chance.sample([*KINDS], counts=KINDS.values(), k=MESSAGES)
    cache, weighted, before = Cache(*CACHES[ttl]), 0, 0
    for number, (kind, now) in enumerate(zip(kinds, times(chance), strict=True)):
        card, seen = chance.choice(cards), len(brain.model.asks)
        brain.query("UPDATE turns SET closed_at = closed_at - ?", now - before)
        message = f"{Path(card).stem} {words(chance.randint(6, 30))}"
        brain.model.on(message, *script(kind, card, words, number))
        brain.say(message)
        if not number:  # Claude Code tells us of the cache a moment after its first answer.
            wait_for(lambda: brain.query("SELECT 1 FROM facts WHERE value LIKE '%\"tokens\":%'"))
        weighted += sum(cache.price(ask, now) for ask in brain.model.asks[seen:])
        before = now
    asks = brain.model.asks
    print(
        f"{ttl} cache, day {seed}: {len(asks)} requests, the first {asks[0].size / 1000:.1f} KB; "
        f"for each message {sum(ask.size for ask in asks) / MESSAGES / 1000:.0f} KB sent, "
        f"{weighted / MESSAGES / 1000:.1f} KB weighted",
        flush=True,
    )


def main():
    # It is noon there, so the day's own renewal does not come between.
    zone = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
    for ttl in CACHES:
        for seed in map(int, sys.argv[1:] or "123"):
            with tempfile.TemporaryDirectory() as folder, Install(Path(folder), TZ=zone) as brain:
                live_a_day(brain, ttl, seed)


if __name__ == "__main__":
    main()
