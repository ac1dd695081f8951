"""Shows the conversation's tokens and cost, and how much of the plan's limits is used."""

import asyncio
from collections.abc import Iterator

from pydantic import TypeAdapter

from brain.agent.claude.pane.client import Pane, PaneError
from brain.agent.claude.usage import USAGE, Spent, Usage
from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.requests import Request
from brain.store.turns import CHAT, CONVERSATION
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    i18n, usage = home.i18n, USAGE.of(CHAT).get(home.store)
    if not usage.tokens:
        return Reply(i18n.gettext("This conversation has used nothing yet."))
    lines = [
        i18n.gettext("Tokens in this conversation: {count}", count=usage.tokens),
        *_costs(home, usage),
    ]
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
            lines.append(line)
    return Reply("\n".join(lines))


def _costs(home: Home, usage: Usage) -> Iterator[str]:
    i18n, spent = home.i18n, _spent(home)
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
        yield i18n.gettext("Its cost at API prices: ${dollars:.2f}", dollars=usage.dollars)
    elif unpriced:
        names = ", ".join(map(code, unpriced))
        yield i18n.gettext("For a cost, add {names} to MODEL_PRICES.", names=names)


def _spent(home: Home) -> dict[str, Spent]:
    pane = Pane(home.settings.pane_socket, CHAT)
    try:
        answer = asyncio.run(pane.tokens(CONVERSATION.of(CHAT).get(home.store) or ""))
    except PaneError:
        return {}
    return TypeAdapter(dict[str, Spent]).validate_json(answer)


COMMAND = Command(run, lambda i18n: i18n.gettext("Tokens, cost and plan usage"), group=Group.SYSTEM)
