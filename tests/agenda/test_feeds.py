"""Fetching feeds with the real reader process, and what is said when that fails."""

from datetime import date

import pytest
from pydantic import SecretStr

from brain.agenda.calendar.feeds import Feeds
from brain.agenda.calendar.refresher import EVERY_SECONDS, Refresher
from brain.errors import BrainError, SetupError
from brain.routines.doctor.checks import Checks
from brain.settings import Settings
from tests.fakes.calendar import SECRET, FakeCalendar, calendar, event
from tests.fakes.server import Response

DAY, MORNING = date(2027, 3, 10), 1804665600  # 09:00 in Berlin.
LUNCH = event("Lunch", "DTSTART:20270310T110000Z")


@pytest.fixture
def service(now):
    now.at = MORNING
    with FakeCalendar() as service:
        yield service


def fetch(home, *urls):
    Refresher(home.store, list(map(SecretStr, urls))).catch_up()
    return read(home)


def read(home, day=DAY):
    return Feeds(home.store, home.i18n).read(day, day)


def titles(reading):
    return [event.title for event in reading.events]


def test_a_failing_feed_keeps_its_events_and_is_said_to_be_stale(home, now, service, caplog):
    content = calendar("X-WR-CALNAME:Work", LUNCH)
    url = service.publish(content)
    checks = Checks(home.settings, home.store, home.i18n, home.owners)
    assert checks.calendars() is None
    assert (titles(fetch(home, url)), checks.calendars()) == (["Lunch"], "1 up to date")
    port = service.url.rpartition(":")[2]
    failures = [
        (Response(b"", 503), "does not answer"),
        (Response(b"", 404), "is refused"),
        (b"<html>Sign in</html>", "no whole ICS calendar"),
        (content[:-20], "no whole ICS calendar"),
        (Response(iter([b" " * 2**20] * 31)), "the limit is 30 MB"),
        (Response(b"", 302, {"Location": f"http://localhost:{port}/x"}), "does not answer"),
    ]
    for answer, reason in failures:
        service.publish(answer)
        now.at += EVERY_SECONDS
        reading = fetch(home, url)
        assert titles(reading) == ["Lunch"]
        assert reading.stale[0].startswith("Calendar 1 `Work` is stale since 2027-03-10 09:00.")
        assert reason in reading.stale[0]
    assert service.fetches == 1 + len(failures)
    with pytest.raises(BrainError, match="stale since"):
        checks.calendars()
    service.publish(content)
    now.at += EVERY_SECONDS
    assert fetch(home, url).stale == []
    assert SECRET not in caplog.text


def test_a_bad_series_is_named_and_the_address_is_kept_nowhere(home, service):
    url = service.publish(b"")
    bad = event("Choir", "DTSTART:20270310T110000Z", "RRULE:FREQ=OFTEN")
    quoting = event("Call", "DTSTART:20270310T120000Z", f"DESCRIPTION:From {url}")
    service.publish(calendar(f"X-WR-CALNAME:{url}", bad, LUNCH, quoting))
    moved = service.publish(Response(b"", 301, {"Location": url}), "old")
    other = service.publish(calendar(LUNCH), "shared")

    reading = fetch(home, url, other)
    assert (titles(reading), reading.stale) == (["Lunch", "Call"], [])
    assert reading.gaps == ["Calendar 1 `http://…` has events that I cannot read: `Choir`"]
    files = [file for file in home.settings.runtime_dir.rglob("*") if file.is_file()]
    assert not [file for file in files if SECRET.encode() in file.read_bytes()]
    assert "known only from 2026-12-10 to 2028-04-13" in read(home, date(2029, 1, 1)).gaps[-1]

    assert titles(fetch(home, moved)) == ["Lunch", "Call"]
    assert len(list(home.settings.runtime_dir.glob("calendars/*"))) == 1
    assert fetch(home).events == []


def test_an_old_or_damaged_cache_is_said_and_mended(home, now, service):
    url = service.publish(calendar(LUNCH))
    fetch(home, url)
    fetch(home, url)
    assert service.fetches == 1
    now.at += 3 * 3600
    assert read(home).stale == ["Calendar 1 is stale since 2027-03-10 09:00."]
    next(home.settings.runtime_dir.glob("calendars/*")).write_bytes(b"junk" * 2000)
    assert read(home).stale == ["Calendar 1 has not been read yet."]
    assert titles(fetch(home, url)) == ["Lunch"]


def test_the_setting_takes_several_addresses_and_shows_none(tmp_path):
    urls = [f"webcal://a.example/{SECRET}", f"https://b.example/?ids=1,2&k={SECRET}"]
    values = {"VAULT_PATH": "v", "CALENDAR_URLS": " , ".join(urls) + ","}
    settings = Settings.of(values, tmp_path / ".env")
    assert settings.secrets == urls
    assert SECRET not in repr(settings)
    with pytest.raises(SetupError, match="CALENDAR_URLS is not valid") as raised:
        Settings.of(values | {"CALENDAR_URLS": f"file:///{SECRET}"}, tmp_path / ".env")
    assert SECRET not in str(raised.value)
