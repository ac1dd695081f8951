"""Stores the pause in which nothing is typed, after a fault that is no message's own."""

from pydantic import BaseModel

from brain.agent.claude.hooks import Cause
from brain.store.facts import Fact


class Pause(BaseModel, defer_build=True):
    cause: Cause  # One of `OUTAGES`, or CRASHED if Claude Code cannot be started.
    detail: str = ""
    until: float
    failures: int  # In a row.

    @property
    def reason(self) -> str:
        return self.detail or self.cause


PAUSE = Fact[Pause | None]("chat:pause", None)
