"""Records the tokens, cost and plan usage that Claude Code reports to its status line."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from brain.agent.claude.hooks import StatusLine, Window
from brain.store import Store
from brain.store.facts import Fact

KEPT_COSTS = 100


class Spent(BaseModel):
    """The tokens that one model has been sent and has written."""

    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0

    @property
    def sent(self) -> int:
        return self.input_tokens + self.cache_creation_input_tokens + self.cache_read_input_tokens

    def dollars(self, model: str, prices: Mapping[str, Sequence[float]]) -> float | None:
        """Return the cost by the price with the longest name that is part of the model's."""
        if not (name := max((n for n in prices if n in model), key=len, default=None)):
            return None
        # A price for reading or writing the cache that is left out is that of plain input.
        sent, written, read, stored = (*prices[name], prices[name][0], prices[name][0])[:4]
        cache = self.cache_read_input_tokens * read + self.cache_creation_input_tokens * stored
        return (self.input_tokens * sent + self.output_tokens * written + cache) / 1e6


class Usage(BaseModel):
    tokens: int = 0  # The size of the conversation, which each request sends again.
    costs: dict[str, float] = {}  # In dollars, for each of the latest conversations.
    cache_seconds: int | None = None
    windows: dict[str, Window] = {}


USAGE = Fact[Usage]("{}:usage", Usage())  # For each session.


def record_usage(store: Store, session: str, status: StatusLine) -> None:
    last = USAGE.of(session).get(store)
    counts = status.context_window.current_usage or {}
    cost = {status.session_id: dollars} if (dollars := status.cost.total_cost_usd) else {}
    usage = Usage(
        tokens=sum(count for count in counts.values() if isinstance(count, int)),
        costs=dict([*(last.costs | cost).items()][-KEPT_COSTS:]),
        # A new process knows nothing of the cache or the plan until its first request.
        cache_seconds=(status.prompt_cache and status.prompt_cache.seconds) or last.cache_seconds,
        windows=status.rate_limits or last.windows,
    )
    if usage != last:
        USAGE.of(session).set(store, usage)
