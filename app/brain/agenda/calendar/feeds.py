"""How each feed stands, and its cached events. Nothing here knows an address or waits for one."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from brain.agenda.calendar import cache
from brain.agenda.calendar.outcome import FEED_MEGABYTES, FeedFault
from brain.locales import Translator
from brain.locales.lists import first_names
from brain.readers.event import Event
from brain.store import Store
from brain.store.facts import Fact
from brain.text import clipped, code

DAYS_BACK, DAYS_AHEAD = 90, 400
# With no fault, a feed is this old only while nothing is running to fetch it.
STALE_SECONDS = 2 * 3600
MAX_NAMED, NAME_MAX_CHARS = 3, 40


@dataclass(frozen=True)
class Feed:
    key: str  # A digest of its address.
    name: str = ""  # This and `skipped` are outside text.
    skipped: tuple[str, ...] = ()  # The titles of the series that could not be read.
    digest: str = ""
    read_at: float | None = None  # When a fetch last worked.
    tried_at: float = 0
    fault: FeedFault | None = None
    failures: int = 0


FEEDS = Fact[list[Feed]]("calendar:feeds", [])  # In the order of CALENDAR_URLS.


def span_around(day: date) -> tuple[date, date]:
    """Return the first and last day that a fetch on this day expands."""
    return day - timedelta(DAYS_BACK), day + timedelta(DAYS_AHEAD)


def file_of(store: Store, feed: Feed) -> Path:
    return store.path.with_name("calendars") / f"{feed.key}.db"


@dataclass(frozen=True)
class Reading:
    events: list[Event]
    # Sentences in Markdown. They quote the feed's own words.
    stale: list[str]  # Which feeds are out of date, since when and why.
    gaps: list[str]  # What is missing although the feed is fresh.


class Feeds:
    def __init__(self, store: Store, i18n: Translator) -> None:
        self._store, self._i18n, self._clock = store, i18n, store.clock

    def count(self) -> int:
        return len(FEEDS.get(self._store))

    def read(self, first: date, last: date) -> Reading:
        """Return the events around these days, each once, and what may be wrong with them."""
        events: dict[tuple[object, ...], Event] = {}
        stale, gaps = [], []
        for number, feed in enumerate(FEEDS.get(self._store), 1):
            found = cache.read(file_of(self._store, feed), first, last) if feed.read_at else None
            for event in found or ():
                events.setdefault((event.title, event.start, event.end, event.place), event)
            name = self._i18n.gettext("Calendar {number}", number=number)
            name += f" {code(clipped(feed.name, NAME_MAX_CHARS))}" if feed.name else ""
            if text := self._staleness(name, feed, None if found is None else feed.read_at):
                stale.append(text)
            gaps += self._gaps(name, feed, first, last)
        return Reading(list(events.values()), stale, gaps)

    def _staleness(self, name: str, feed: Feed, read_at: float | None) -> str:
        i18n = self._i18n
        if read_at is None:
            text = i18n.gettext("{calendar} has not been read yet.", calendar=name)
        elif feed.fault or self._clock.now() - read_at > STALE_SECONDS:
            when = self._clock.stamp(read_at)
            text = i18n.gettext("{calendar} is stale since {when}.", calendar=name, when=when)
        else:
            return ""
        return f"{text} {self._reason(feed.fault)}" if feed.fault else text

    def _reason(self, fault: FeedFault) -> str:
        i18n = self._i18n
        return {
            FeedFault.UNREACHABLE: i18n.gettext("The site does not answer."),
            FeedFault.REFUSED: i18n.gettext("Its address is refused. Check CALENDAR_URLS."),
            FeedFault.TOO_LARGE: i18n.gettext(
                "It is too large: the limit is {size} MB.", size=FEED_MEGABYTES
            ),
            FeedFault.NOT_A_CALENDAR: i18n.gettext(
                "Its address gives no whole ICS calendar. Check CALENDAR_URLS."
            ),
            FeedFault.FAILED: i18n.gettext("It has failed so far, and will be tried again."),
        }[fault]

    def _gaps(self, name: str, feed: Feed, first: date, last: date) -> list[str]:
        i18n, gaps = self._i18n, []
        if feed.skipped:
            titles = [code(clipped(each, NAME_MAX_CHARS) or "?") for each in feed.skipped]
            listed = first_names(titles, MAX_NAMED)
            text = i18n.gettext(
                "{calendar} has events that I cannot read: {titles}", calendar=name, titles=listed
            )
            gaps.append(text)
        if feed.read_at:
            start, end = span_around(self._clock.local(feed.read_at).date())
            if first < start or last > end:
                text = i18n.gettext(
                    "{calendar} is known only from {first} to {last}.",
                    calendar=name,
                    first=start,
                    last=end,
                )
                gaps.append(text)
        return gaps
