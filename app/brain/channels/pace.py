"""Telegram's flood rule for one chat: about a message a second, with short bursts."""

from dataclasses import dataclass

BURST = 3
SECONDS_A_MESSAGE = 1.0


@dataclass
class Pace:
    _free_at: float = 0.0  # When all that was sent so far has been paid for.
    _paused_until: float = 0.0

    @property
    def next_send(self) -> float:
        return max(self._free_at - (BURST - 1) * SECONDS_A_MESSAGE, self._paused_until)

    def sent(self, now: float) -> None:
        self._free_at = max(self._free_at, now) + SECONDS_A_MESSAGE

    def heard(self) -> None:
        """The owner spoke: an answer is not a flood, and goes at once."""
        self._free_at = 0.0

    def pause(self, until: float) -> None:
        self._paused_until = until
