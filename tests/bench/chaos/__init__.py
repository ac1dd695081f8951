"""A mixed stream of messages, while each process is killed at each step and each service fails.

Each message holds a mark, which must end in one entry, one card and an answer.
"""

import random
import time
from itertools import cycle, product

from tests.bench.chaos import tally
from tests.bench.chaos.agent import AT_ONCE, MARK, Agent
from tests.bench.chaos.owner import KINDS, Owner
from tests.bench.chaos.traps import Traps
from tests.fakes import deepgram, discord, model, telegram
from tests.fakes.server import Hangup

AGENT = ("session", "pane", "tmux", "claude")
VOICE_STEPS = ("confirm", "download", "transcribe", "think", "tools done", "send")
# Each process, at each step of a message. At "write" and "tick" a one-request turn has made its
# change, and has not yet replied.
KILLS = [
    *product(("bot", "discord", *AGENT), VOICE_STEPS),
    *product(AGENT, ("write", "tick")),
    *product(("bot", "session"), ("tap",)),
    *product(("session", "indexer", "reader", "tesseract"), ("ocr",)),
    *product(("web",), ("upload", "spool", "saved", "transcribe", "think", "write")),
]
# The kind of message that reaches a step. A recording passes every other one.
BAIT = {"tick": "tick", "tap": "tap", "ocr": "receipt"} | dict.fromkeys(
    ("upload", "spool", "saved"), "files"
)
# A picture may slip by, read by the indexer of a session that is dead. So more bait follows.
BAIT_SECONDS = 20
IDLE = """SELECT NOT EXISTS (SELECT 1 FROM entries WHERE filed < revision OR written < revision)
    AND NOT EXISTS (SELECT 1 FROM files WHERE step IS NOT NULL)
    AND NOT EXISTS (SELECT 1 FROM outbox WHERE state = 'queued' AND channel != 'web')"""
LAST_TRY = "SELECT coalesce(max(due_at), 0) FROM entries WHERE filed < revision"


class Chaos:
    def __init__(self, install, seed):
        self.install, self.random, self.faults = install, random.Random(seed), 0
        self.answers = []
        install.add_discord()
        self.traps = Traps(install)
        self.owner = Owner(install, self.traps)
        install.model.default = Agent(install, self.traps, self.owner.chats, seed).think

    def run(self, messages, kills, patience=600):
        """Return what went wrong, by its kind. `kills` are pairs of a process and a step."""
        owner, traps = self.owner, self.traps
        kinds = {chat: self._shuffled(each) for chat, each in KINDS.items()}
        chats, faults = cycle(["bot", "discord", "bot", "web"]), self._shuffled(self._faults())
        with owner.at_home(chores=messages // 4 + len(kills)):
            for number, (process, step) in enumerate(kills, 1):
                traps.set(process, step)
                for _ in range(2):
                    next(faults)()
                    self.faults += 1
                bait = (process if process in KINDS else "bot", BAIT.get(step, "voice"))
                owner.send(*bait)
                while len(owner.chats) < messages * number / len(kills):
                    owner.send(chat := next(chats), next(kinds[chat]))
                    time.sleep(self.random.random() / 20)
                deadline = time.monotonic() + patience
                while not traps.sprung.wait(BAIT_SECONDS):
                    assert time.monotonic() < deadline, f"no message reached {process} at {step}"
                    owner.send(*bait)
            self._wait_until_idle(patience)
            self.answers = owner.answers()
        return tally.count(self.install, owner, self.answers, patience)

    @property
    def one_request_turns(self):
        return len({answer for answer in self.answers if answer.startswith(AT_ONCE)})

    def _shuffled(self, choices):
        return cycle(self.random.sample(choices, len(choices)))

    def _wait_until_idle(self, patience):
        """Wait out the pause of a message that was hit often. The tally says what is missing."""
        deadline = time.time() + patience
        while not self._is_idle() and time.time() < deadline:
            time.sleep(0.2)
            deadline = max(deadline, self.install.query(LAST_TRY)[0][0] + patience)

    def _is_idle(self):
        install, owner = self.install, self.owner
        # Discord keeps no queue that would show what we have yet to fetch.
        has_all = set(MARK.findall(install.daily)) >= set(owner.chats)
        is_waiting = install.telegram.pending or owner.is_busy
        return has_all and not is_waiting and install.query(IDLE)[0][0]

    def _faults(self):
        fail, broken = self.install.telegram.fail, telegram.error(502, "Bad Gateway")
        guild, failing = self.install.discord, self.traps.failing
        return [
            lambda: fail("getUpdates", broken, telegram.LOSE_ANSWER),
            lambda: (fail("getFile", broken), fail("download", Hangup())),
            lambda: fail("sendMessage", telegram.LOSE_ANSWER, broken),
            lambda: fail("sendMessage", telegram.error(429, "Too Many Requests", retry_after=1)),
            lambda: guild.disconnect(),
            lambda: guild.disconnect(forget=True),
            lambda: guild.fail("history", discord.error(503, "Service Unavailable")),
            lambda: guild.fail("download", Hangup(), discord.error(502, "Bad Gateway")),
            lambda: guild.fail("send", telegram.LOSE_ANSWER, discord.too_fast(0.5)),
            lambda: failing["transcribe"].append(deepgram.error(503, "DOWN")),
            lambda: failing["think"].append(model.error(500)),
            lambda: failing["saved"].append(telegram.LOSE_ANSWER),
        ]
