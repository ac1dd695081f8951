"""What is going on and what it costs, with a month's charts of entries, cost and health."""

from collections import defaultdict
from contextlib import suppress
from datetime import date, timedelta

from starlette.responses import Response

from brain.agenda.items import days_from
from brain.agent.claude.usage import USAGE
from brain.channels.web.pages.common import render
from brain.channels.web.visit import Visit
from brain.commands.verbs import cost
from brain.commands.verbs.status import summary
from brain.home import Home
from brain.memory.index.days import entries_by_day
from brain.memory.upkeep.health_history import scores
from brain.store.turns import CHAT, Turns
from brain.vault.errors import VaultAway

DAYS = 30


def show(visit: Visit) -> Response:
    home, today = visit.home, visit.home.clock.today()
    days, entries = days_from(today - timedelta(DAYS - 1), today), {}
    with suppress(VaultAway):  # This is the page that says so.
        home.index.refresh()
        entries = entries_by_day(home.index, days[0], today)
    return render(
        visit,
        "status.html",
        state=summary(home).split("\n"),
        spending=cost.spending(home),
        limits=list(cost.limits(home)),
        days=days,
        entries=entries,
        dollars={day: sum_ for day, sum_ in _dollars(home).items() if day >= days[0]},
        scores={date.fromisoformat(day): score for day, score in scores(home.store).items()},
    )


def _dollars(home: Home) -> dict[date, float]:
    """Return the cost of the latest conversations, each on the day of its last turn."""
    found: dict[date, float] = defaultdict(float)
    # Claude Code prices every model as though it were one of Anthropic's.
    if home.settings.model_provider in ("claude", "anthropic"):
        costs = USAGE.of(CHAT).get(home.store).costs
        for first, used in Turns(home.store).conversations(home.clock.now() - DAYS * 86400):
            if dollars := costs.get(first.conversation or ""):
                found[home.clock.local(used).date()] += dollars
    return found
