"""Shows the tokens and cost of today's conversations, and how much of the plan's limits is used."""

import asyncio
from collections.abc import Iterator

from pydantic import TypeAdapter

from brain.agent.claude.pane.client import Pane, PaneError
from brain.agent.claude.usage import USAGE, Spent, Usage
from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.requests import Request
from brain.store.turns import CHAT, Turns
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    return Reply("\n".join([*spending(home), *(line for line, _ in limits(home))]))


def spending(home: Home) -> list[str]:
    i18n, usage = home.i18n, USAGE.of(CHAT).get(home.store)
    lines = [*_costs(home, usage)] or [i18n.gettext("The chat has used nothing today.")]
    if usage.tokens:
        lines.insert(0, i18n.gettext("Tokens in this conversation: {count}", count=usage.tokens))
    return lines


def limits(home: Home) -> Iterator[tuple[str, float]]:
    """Yield each of the plan's limits in words, and the percentage of it that is used."""
    i18n, usage = home.i18n, USAGE.of(CHAT).get(home.store)
    names = {
        "five_hour": i18n.gettext("Five-hour limit"),
        "seven_day": i18n.gettext("Weekly limit"),
    }
    for key, name in names.items():
        if (window := usage.windows.get(key)) and window.resets_at > home.clock.now():
            line = i18n.gettext(
                "{name}: {percent:.0f}% used, resets {when}",
                name=name,
                percent=window.used_percentage,
                when=home.clock.stamp(window.resets_at),
            )
            yield line, window.used_percentage


def _costs(home: Home, usage: Usage) -> Iterator[str]:
    midnight = home.clock.local().replace(hour=0, minute=0, second=0).timestamp()
    today = [first.conversation or "" for first, _ in Turns(home.store).conversations(midnight)]
    i18n = home.i18n
    try:
        spent = _spent(home, today) if today else {}
    except PaneError:
        yield i18n.gettext("The session is down, so I cannot count today's tokens.")
        return
    if not spent:
        return
    yield i18n.gettext("Today's conversations:")
    costs = {name: each.dollars(name, home.settings.model_prices) for name, each in spent.items()}
    for name, each in spent.items():
        line = i18n.gettext(
            "{model}: {sent} tokens in, {written} out",
            model=code(name),
            sent=each.sent,
            written=each.output_tokens,
        )
        yield line if costs[name] is None else f"{line}, ${costs[name]:.4f}"
    unpriced = [name for name, cost in costs.items() if cost is None]
    # Claude Code prices every model as though it were one of Anthropic's.
    if len(unpriced) == len(costs) and all(name.startswith("claude") for name in costs):
        dollars = sum(usage.costs.get(conversation, 0) for conversation in today)
        yield i18n.gettext("Their cost at API prices: ${dollars:.2f}", dollars=dollars)
    elif unpriced:
        names = ", ".join(map(code, unpriced))
        yield i18n.gettext("For a cost, add {names} to MODEL_PRICES.", names=names)


def _spent(home: Home, conversations: list[str]) -> dict[str, Spent]:
    answer = asyncio.run(Pane(home.settings.pane_socket, CHAT).tokens(conversations))
    return TypeAdapter(dict[str, Spent]).validate_json(answer)


COMMAND = Command(run, lambda i18n: i18n.gettext("Tokens, cost and plan usage"), group=Group.SYSTEM)
