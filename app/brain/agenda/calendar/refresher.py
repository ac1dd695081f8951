"""Keeps the feeds' caches current. Only this and its reader process see the secret addresses."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import replace

from pydantic import SecretStr

from brain.agenda.calendar import cache
from brain.agenda.calendar.feeds import FEEDS, Feed, file_of, span_around
from brain.agenda.calendar.outcome import Contents, FeedFault
from brain.readers import process
from brain.readers.faults import PermanentFailure, TransientFailure
from brain.store import Store, retry

EVERY_SECONDS = 15 * 60
LOOK_SECONDS = 10

log = logging.getLogger(__name__)


class Refresher:
    def __init__(self, store: Store, urls: Sequence[SecretStr]) -> None:
        self._store, self._clock = store, store.clock
        self._urls = {_key(url): url for url in urls}
        self._started_at = self._clock.now()

    async def step(self) -> None:
        """Fetch the feed that has waited longest. Each is also fetched once after a start."""
        feeds = self._listed()
        due = [feed for feed in feeds if self._is_due(feed) or feed.tried_at < self._started_at]
        if due:
            await self._fetch(min(due, key=lambda feed: feed.tried_at))
        else:
            await asyncio.sleep(1 if any(feed.fault for feed in feeds) else LOOK_SECONDS)

    def catch_up(self) -> None:
        """Fetch all that are due, for a command that runs with no service."""
        for feed in filter(self._is_due, self._listed()):
            asyncio.run(self._fetch(feed))

    def _listed(self) -> list[Feed]:
        """Return the feeds that the settings name, and forget any other."""
        known = {feed.key: feed for feed in FEEDS.get(self._store)}
        feeds = [known.get(key, Feed(key)) for key in self._urls]
        if list(known) != list(self._urls):
            for key in known.keys() - self._urls.keys():
                file_of(self._store, known[key]).unlink(missing_ok=True)
            FEEDS.set(self._store, feeds)
        return feeds

    def _is_due(self, feed: Feed) -> bool:
        pause = retry.outage_delay(feed.failures, EVERY_SECONDS) if feed.fault else EVERY_SECONDS
        # A try that lies in the future was timed by a wrong clock.
        return not feed.tried_at <= self._clock.now() < feed.tried_at + pause

    async def _fetch(self, feed: Feed) -> None:
        now = self._clock.now()
        outcome = await self._read(feed, now)
        if isinstance(outcome, FeedFault):
            log.warning("calendar %d failed: %s", list(self._urls).index(feed.key) + 1, outcome)
            feed = replace(feed, fault=outcome, failures=feed.failures + 1)
        else:
            digest, name, skipped = outcome or (feed.digest, feed.name, feed.skipped)
            feed = Feed(feed.key, name, tuple(skipped), digest, read_at=now)
        feed = replace(feed, tried_at=self._clock.now())
        self._started_at = min(self._started_at, feed.tried_at)  # The clock may have gone back.
        with self._store.transaction():
            feeds = [feed if each.key == feed.key else each for each in FEEDS.get(self._store)]
            FEEDS.set(self._store, feeds)

    async def _read(self, feed: Feed, now: float) -> Contents | FeedFault | None:
        """Run the reader. None means that the cache was current."""
        file, today = file_of(self._store, feed), self._clock.local(now).date()
        file.parent.mkdir(mode=0o700, exist_ok=True)
        first, last = span_around(today)
        try:
            answer = await process.read(
                "fetch",
                package="brain.agenda.calendar",
                url=self._urls[feed.key].get_secret_value(),
                file=str(file),
                first=str(first),
                last=str(last),
                known="" if cache.read(file, today, today) is None else feed.digest,
            )
        except PermanentFailure:  # It ran out of time or memory.
            return FeedFault.TOO_LARGE
        except TransientFailure:
            return FeedFault.FAILED
        outcome = json.loads(answer)
        return FeedFault(outcome) if isinstance(outcome, str) else outcome and Contents(*outcome)


def _key(url: SecretStr) -> str:
    return hashlib.sha256(url.get_secret_value().encode()).hexdigest()[:16]
