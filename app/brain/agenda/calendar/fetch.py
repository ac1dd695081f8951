"""Downloads one feed and writes its cache, in a short-lived process."""

import hashlib
import json
import re
import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import httpx

from brain import http_client
from brain.agenda.calendar import cache
from brain.agenda.calendar.outcome import FEED_MEGABYTES, Contents, FeedFault
from brain.readers import page, serve
from brain.readers.event import Event
from brain.readers.faults import PermanentFailure
from brain.text import clipped

FETCH_SECONDS = 30
TITLE_MAX_CHARS, DETAILS_MAX_CHARS = 200, 500


class _Failure(Exception):
    def __init__(self, fault: FeedFault) -> None:
        self.fault = fault


def read(url: str, file: str, first: str, last: str, known: str) -> str:
    """Return, as JSON, the feed's `Contents`, its fault, or null if its digest is still `known`."""
    try:
        content = _download(url)
        # Google stamps each event anew at each download.
        lasting = re.sub(rb"\nDTSTAMP:\w+", b"", content)
        digest = hashlib.sha256(f"{first} {last}".encode() + lasting).hexdigest()
        if digest == known:
            return json.dumps(None)
        days = date.fromisoformat(first), date.fromisoformat(last)
        return json.dumps(Contents(digest, *_expand(content, url, Path(file), *days)))
    except _Failure as failure:
        return json.dumps(failure.fault)


def _expand(content: bytes, url: str, file: Path, first: date, last: date) -> tuple[str, list[str]]:
    """Write the cache; return the calendar's name, and the titles of what had to be skipped."""
    from brain.readers import ics  # Slow to import, and most fetches find no change.

    try:
        calendar = ics.parse(content)
    except ics.NotACalendar:
        raise _Failure(FeedFault.NOT_A_CALENDAR) from None
    skipped = []

    def safe(text: str, max_chars: int = TITLE_MAX_CHARS) -> str:
        """Shorten the feed's text, and take out its secret address, which it may quote."""
        return clipped(text.replace(url.partition("://")[2], "…"), max_chars)

    def events() -> Iterator[Event]:
        for series in calendar.series:
            try:
                found = series.between(first - cache.MARGIN, last + cache.MARGIN)
            except ics.BadSeries:
                skipped.append(safe(series.title))
                continue
            for event in found:
                if not event.is_cancelled:
                    yield event._replace(
                        title=safe(event.title),
                        place=safe(event.place),
                        details=safe(event.details, DETAILS_MAX_CHARS),
                    )

    cache.write(file, events())
    return safe(calendar.name), skipped


def _download(url: str) -> bytes:
    deadline = time.monotonic() + FETCH_SECONDS
    try:
        address = httpx.URL(re.sub(r"(?i)^webcals?:", "https:", url))
        with http_client.client(FETCH_SECONDS) as client:
            client.event_hooks["request"] = [lambda request: _check(request.url, address)]
            with client.stream("GET", address, follow_redirects=True) as response:
                return _body(response, deadline)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, PermanentFailure):
        raise _Failure(FeedFault.UNREACHABLE) from None


def _check(asked: httpx.URL, given: httpx.URL) -> None:
    """Refuse a redirect to a private address. The owner's own server may well have one."""
    if asked.host != given.host:
        page.public_addresses(asked)


def _body(response: httpx.Response, deadline: float) -> bytes:
    if not response.is_success:
        is_busy = response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS
        raise _Failure(FeedFault.UNREACHABLE if is_busy else FeedFault.REFUSED)
    if (content := http_client.capped_body(response, FEED_MEGABYTES, deadline)) is None:
        raise _Failure(FeedFault.TOO_LARGE)
    return content


if __name__ == "__main__":
    serve(read, seconds=120, megabytes=400)
