"""Parses what Claude Code sends to our hooks, with only the fields that we read."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from brain.agent.models.providers import NO_SUCH_MODEL

Json = dict[str, Any]


class Cause(StrEnum):
    """Why a turn failed, by what should happen next."""

    LOGGED_OUT = "logged out"
    BILLING = "billing"  # An empty balance, or a limit on spending.
    TERMS = "new terms"
    REGION = "blocked region"
    NO_MODEL = "no such model"
    LIMITED = "limited"  # Everything waits for the plan's limit to reset.
    OVERLOADED = "overloaded"  # Or out of reach. Everything waits, and tries again soon.
    SERVICE = "service"  # A server error, which this very request may have caused; try again.
    REJECTED = "rejected"  # The message or the conversation may be at fault.
    EMPTY = "empty reply"
    CRASHED = "crashed"  # Claude Code died or hung; resume it.
    REFUSED = "refused"  # By the model's safeguards.
    REPEATING = "repeating"
    OVER_BUDGET = "over budget"


# Everything waits until the owner has mended one of these.
NEEDS_OWNER = (Cause.LOGGED_OUT, Cause.BILLING, Cause.TERMS, Cause.REGION, Cause.NO_MODEL)
# No message or job is to blame for these.
OUTAGES = (*NEEDS_OWNER, Cause.LIMITED, Cause.OVERLOADED)
# Another try would end the same way, so only the owner asks for one.
FINAL = (Cause.REFUSED, Cause.REPEATING, Cause.OVER_BUDGET)

# Claude Code's name for an error is too coarse for these, so its text decides. The first counts.
_CAUSE_BY_TEXT = {
    Cause.REFUSED: r"safeguards|legal/aup|usage policy|content.?(policy|filter)",
    Cause.REGION: r"request not allowed|(country|region|territory|location)\b.{0,30}not supported"
    r"|unsupported.(country|countries|region)",
    Cause.TERMS: r"(accept|updated).{0,40}\bterms\b|\bterms\b.{0,80}accept",
    Cause.BILLING: r"error: 402|insufficient.(balance|quota|credits|funds)|credit balance"
    r"|api usage limits|spend(ing)? (limit|cap)|draws? from.{0,20}extra usage|out of extra usage"
    r"|your current quota|billing.hard.limit",
    Cause.NO_MODEL: NO_SUCH_MODEL,
    Cause.LOGGED_OUT: r"api key (not valid|expired)|incorrect api key",
    Cause.OVERLOADED: r"error: (50[234]|529)|overloaded|temporarily limiting|unable to connect"
    r"|cannot connect|connection (error|refused)|econnrefused|enotfound|eai_again|enetunreach",
}
_CAUSE_BY_NAME = {
    "authentication_failed": Cause.LOGGED_OUT,
    "oauth_org_not_allowed": Cause.LOGGED_OUT,
    "billing_error": Cause.BILLING,
    "rate_limit": Cause.LIMITED,
    "model_not_found": Cause.NO_MODEL,
    "server_error": Cause.SERVICE,
    "overloaded": Cause.OVERLOADED,
    "max_output_tokens": Cause.SERVICE,
}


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


class FinishedCall(Event, frozen=True):
    tool_name: str
    # A model can send arguments that are no object, and the others of its batch still count.
    tool_input: Annotated[
        Json, BeforeValidator(lambda given: given if isinstance(given, dict) else {})
    ]
    tool_response: Any = None

    @property
    def text(self) -> str:
        """Its result, which comes as a string or as a list of blocks."""
        result = self.tool_response
        if isinstance(result, list):
            return "\n".join(str(part.get("text", "")) for part in result if isinstance(part, dict))
        return str(result or "")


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
        text = self.last_assistant_message.lower()
        # A plan's limit may speak of spending too, but it ends by itself.
        if self.error == "rate_limit" and "resets" in text:
            return Cause.LIMITED
        found = (cause for cause, words in _CAUSE_BY_TEXT.items() if re.search(words, text))
        return next(found, _CAUSE_BY_NAME.get(self.error, Cause.REJECTED))


class Window(BaseModel, defer_build=True):
    """One of the plan's usage limits."""

    used_percentage: float = 0
    resets_at: float = 0


class _Context(BaseModel, defer_build=True):
    current_usage: Json | None = None


class _Cost(BaseModel, defer_build=True):
    total_cost_usd: float = 0


class _Cache(BaseModel, defer_build=True):
    caching_observed: bool = False
    ttl: str | None = None  # As the provider has granted it.

    @property
    def seconds(self) -> int | None:
        return {"5m": 300, "1h": 3600}.get(self.ttl or "") if self.caching_observed else None


class StatusLine(Event, frozen=True):
    """What the status line is given. It is no hook, but comes the same way."""

    session_id: str = ""
    prompt_cache: _Cache | None = None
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
