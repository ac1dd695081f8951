"""Decides whether an open turn is alive. Hung means stuck with no visible work, not silent."""

from dataclasses import dataclass

from brain.errors import Translatable

AT_PROMPT = ("idle", "shell")
# An idle prompt with no Stop hook means that somebody pressed Escape, or that the hook was lost.
IDLE_SECONDS = 3
# Claude Code's own time-outs end any wait for the model or for a command well before this.
SILENT_SECONDS = 3600


@dataclass
class Liveness:
    """The last signs of life. From 16 s into a turn, however quiet, a clock ticks on screen."""

    hung_seconds: float
    heard_at: float
    _busy_at: float = 0.0
    _moved_at: float = 0.0
    _screen: str = ""

    def wants_screen(self, now: float) -> bool:
        return now - self.heard_at > self.hung_seconds / 4

    def fault(self, status: str, screen: str | None, now: float) -> str | None:
        """Take in what was just seen; return why the turn is lost, if it is."""
        if status not in AT_PROMPT:
            self._busy_at = now
        if screen is not None and screen != self._screen:
            self._screen, self._moved_at = screen, now
        if status == "dead":
            return Translatable("Claude Code ended.")
        if now - max(self._busy_at, self.heard_at) > IDLE_SECONDS:
            return Translatable("Claude Code dropped the turn.")
        frozen = now - max(self._moved_at, self.heard_at) > self.hung_seconds
        return (
            Translatable("Claude Code hung.")
            if frozen or now - self.heard_at > SILENT_SECONDS
            else None
        )
