"""Kills a process at the moment when a message reaches a step."""

import os
import signal
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress

from tests.fakes.server import Hangup, wait_for
from tests.install import alive, children, command_line

CHATS = ("bot", "discord", "web")
# Each is the parent of the next, while a picture is read.
READERS = ("session", "indexer", "reader", "tesseract")


class Traps:
    """One trap is set at a time."""

    def __init__(self, install):
        self.install, self.kills, self.sprung = install, Counter(), threading.Event()
        self.failing = defaultdict(list)  # For each step, the faults that its service has in store.
        self._lock, self._process, self.step = threading.Lock(), None, None
        before = install.telegram.before
        before["getUpdates"] = lambda call: "offset" in call and self.reach("confirm", ["bot"])
        before["download"] = lambda _: self.reach("download", ["bot"])
        before["sendMessage"] = lambda _: self.reach("send", ["bot"])
        for route, step in {"react": "confirm", "download": "download", "send": "send"}.items():
            install.discord.before[route] = lambda _, step=step: self.reach(step, ["discord"])

    def set(self, process, step):
        self.sprung.clear()
        with self._lock:
            self._process, self.step = process, step
        if step == "ocr":
            threading.Thread(target=self._kill_while_reading, args=[process], daemon=True).start()

    def reach(self, step, chats):
        """Messages of these chats are at this step. Return its service's fault, if it is to fail.

        A chat's unit is killed only while it has a part in the step.
        """
        with self._lock:
            is_spared = self._process in CHATS and self._process not in chats
            process = self._process if self.step == step and not is_spared else None
            self.step = None if process else self.step
            fault = self.failing[step].pop() if self.failing[step] else None
        if not process:
            return fault
        self.install.kill(process)
        self._count(process)
        # Dying before it confirms, the bot is served the same updates again.
        return Hangup() if step == "confirm" else fault

    def watch(self, step, chats, has_come):
        """Reach a step that no service sees, as soon as it shows on the disk."""

        def poll():
            while self.step == step and not has_come():
                time.sleep(0.001)
            self.reach(step, chats)

        if self.step == step:
            threading.Thread(target=poll, daemon=True).start()

    def _kill_while_reading(self, process):
        while not (chain := self._down_to_tesseract([self.install.pid("session")])):
            time.sleep(0.02)
        pid = dict(zip(READERS, chain, strict=True))[process]
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not alive(pid))
        self._count(process)

    def _down_to_tesseract(self, chain):
        if command_line(chain[-1])[:2] == ["tesseract", "-"]:
            return chain
        living = filter(alive, children(chain[-1]))
        found = (self._down_to_tesseract([*chain, child]) for child in living)
        return next(filter(None, found), None)

    def _count(self, process):
        self.kills[process] += 1
        self.sprung.set()
