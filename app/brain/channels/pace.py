"""Keeps to a channel's flood rule in one chat: a steady rate, with short bursts."""

from dataclasses import dataclass

from brain.channels.capabilities import Capabilities


@dataclass
class Pace:
    rule: Capabilities
    _free_at: float = 0.0  # When all that was sent so far has been paid for.
    _paused_until: float = 0.0

    @property
    def next_send(self) -> float:
        credit = (self.rule.burst - 1) * self.rule.seconds_per_message
        return max(self._free_at - credit, self._paused_until)

    def sent(self, now: float) -> None:
        self._free_at = max(self._free_at, now) + self.rule.seconds_per_message

    def heard(self) -> None:
        """Let the next message go at once. An answer to the owner is not a flood."""
        self._free_at = 0.0

    def pause(self, until: float) -> None:
        self._paused_until = until
