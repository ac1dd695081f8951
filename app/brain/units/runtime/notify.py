"""Tells systemd that a unit is ready and alive. Without systemd it does nothing."""

import os
import time

import sdnotify


class Notifier:
    def __init__(self) -> None:
        self._systemd = sdnotify.SystemdNotifier()
        self.interval = min(int(os.environ.get("WATCHDOG_USEC", 15e6)) / 3e6, 5)
        self._fed_at = 0.0

    def ready(self, status: str) -> None:
        self._send("READY=1", status)

    def alive(self, status: str) -> None:
        self._send("WATCHDOG=1", status)

    def alive_if_due(self, status: str) -> None:
        """Feed the watchdog, for a caller that may ask many times a second."""
        if time.monotonic() - self._fed_at > self.interval / 2:
            self._fed_at = time.monotonic()
            self.alive(status)

    def _send(self, signal: str, status: str) -> None:
        # sdnotify silently drops a whole datagram that holds a letter outside Latin-1.
        line = " ".join(status.split()).encode("ascii", "replace").decode()
        self._systemd.notify(f"{signal}\nSTATUS={line}")
