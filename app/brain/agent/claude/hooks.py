"""What Claude Code sends to our hooks, with only the fields that we read."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from pydantic import BaseModel

Json = dict[str, Any]


class Cause(StrEnum):
    """Why a turn failed, by what should happen next."""

    LOGGED_OUT = "logged out"  # Everything waits for the owner.
    LIMITED = "limited"  # Everything waits for the limit to reset.
    SERVICE = "service"  # The model's service failed; try again.
    NO_MODEL = "no such model"
    REJECTED = "rejected"  # Something in the conversation may be at fault; start a new one.
    CRASHED = "crashed"  # Claude Code died or hung; resume it.


class Event(BaseModel, frozen=True, defer_build=True):
    """A hook's payload. Each subclass has the name that Claude Code gives the hook."""

    prompt_id: str | None = None  # Claude Code's name for the turn.


class SessionStart(Event, frozen=True):
    pass


class UserPromptSubmit(Event, frozen=True):
    session_id: str
    prompt: str


class MessageDisplay(Event, frozen=True):
    """One piece of the text that the model is writing."""

    message_id: str
    index: int
    delta: str
    final: bool


class PreToolUse(Event, frozen=True):
    tool_name: str
    tool_input: Json


class FinishedCall(PreToolUse, frozen=True):
    tool_response: Any = None


class PostToolBatch(Event, frozen=True):
    tool_calls: list[FinishedCall]
    agent_type: str | None = None  # Set if a subagent made the calls.


class PreCompact(Event, frozen=True):
    trigger: str = ""  # "manual" after /compact.


class PostCompact(Event, frozen=True):
    trigger: str = ""


class Stop(Event, frozen=True):
    last_assistant_message: str = ""


class StopFailure(Stop, frozen=True):
    error: str = ""

    @property
    def cause(self) -> Cause:
        return {
            "authentication_failed": Cause.LOGGED_OUT,
            "oauth_org_not_allowed": Cause.LOGGED_OUT,
            "billing_error": Cause.LIMITED,
            "rate_limit": Cause.LIMITED,
            "model_not_found": Cause.NO_MODEL,
            "server_error": Cause.SERVICE,
            "overloaded": Cause.SERVICE,
        }.get(self.error, Cause.REJECTED)


class Window(BaseModel, defer_build=True):
    """One of the plan's usage limits."""

    used_percentage: float = 0
    resets_at: float = 0


class _Context(BaseModel, defer_build=True):
    current_usage: Json | None = None


class _Cost(BaseModel, defer_build=True):
    total_cost_usd: float = 0


class StatusLine(Event, frozen=True):
    """What the status line is given. It is no hook, but comes the same way."""

    context_window: _Context = _Context.model_construct()
    cost: _Cost = _Cost.model_construct()
    rate_limits: dict[str, Window] | None = None


_EVENTS = {
    event.__name__: event
    for event in (
        *(SessionStart, UserPromptSubmit, MessageDisplay, PreToolUse, PostToolBatch),
        *(PreCompact, PostCompact, Stop, StopFailure),
    )
}


def parse_event(payload: Mapping[str, Any]) -> Event:
    """Return the typed event. A `ValueError` says that it is not as Claude Code sends it."""
    name = payload.get("hook_event_name")
    return (StatusLine if name is None else _EVENTS.get(name, Event)).model_validate(payload)
