from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain.errors import BrainError
from brain.schedule.timing import Timing, zone_named

ZONES = [
    *("Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe"),
    *("Asia/Kolkata", "Africa/Casablanca", "Antarctica/Troll", "America/Havana"),
]
START = datetime(2027, 1, 1, tzinfo=UTC).timestamp()
END = START + 365 * 86400
BERLIN = ZoneInfo("Europe/Berlin")


def runs(cron, zone, after, count):
    zone = ZoneInfo(zone)
    after = datetime.fromisoformat(after).replace(tzinfo=zone).timestamp()
    times = islice(Timing.parse(after, zone, cron=cron).times_after(after), count)
    return " ".join(datetime.fromtimestamp(t, zone).strftime("%m-%dT%H:%M%z") for t in times)


def year_of(timing):
    return list(takewhile(lambda instant: instant < END, timing.times_after(START)))


@pytest.mark.parametrize(
    ("cron", "zone", "after", "expected"),
    [
        ("30 2 * * *", "Europe/Berlin", "2027-03-28", "03-28T03:00+0200 03-29T02:30+0200"),
        ("30 2 * * *", "Europe/Berlin", "2027-10-31", "10-31T02:30+0200 11-01T02:30+0100"),
        ("30 1 * * *", "America/New_York", "2027-11-07", "11-07T01:30-0400 11-08T01:30-0500"),
        ("0 * * * *", "Europe/Berlin", "2027-10-31T01:30", "10-31T02:00+0200 10-31T02:00+0100"),
        ("30 * * * *", "Europe/Berlin", "2027-03-28T01:00", "03-28T01:30+0100 03-28T03:30+0200"),
        ("0 */2 * * *", "Europe/Berlin", "2027-03-28", "03-28T04:00+0200"),
        ("0 0 * * *", "America/Santiago", "2027-09-04T12:00", "09-05T01:00-0300"),
        ("15 2 * * *", "Australia/Lord_Howe", "2027-10-03", "10-03T02:30+1100"),
        ("0 9 * * 1-5", "Europe/Berlin", "2027-03-26T09:00", "03-29T09:00+0200"),
        ("0 9-9 * * MON-1", "UTC", "2027-01-01", "01-04T09:00+0000 01-11T09:00+0000"),
        ("0 9 */2 * 1", "UTC", "2027-01-01", "01-11T09:00+0000 01-25T09:00+0000"),
        ("0 9 L * *", "UTC", "2027-02-01", "02-28T09:00+0000"),
        ("0 9 * mar thu#1", "UTC", "2027-01-01", "03-04T09:00+0000"),
        ("0 9 29 2 *", "UTC", "2027-01-01", "02-29T09:00+0000"),
    ],
)
def test_cron_means_what_classic_cron_means(cron, zone, after, expected):
    assert runs(cron, zone, after, len(expected.split())) == expected


@pytest.fixture(scope="module")
def clocks():
    """What each zone's clocks show at every quarter of an hour in a year."""
    instants = range(int(START), int(END), 900)
    return {
        zone: [
            (t, datetime.fromtimestamp(t, ZoneInfo(zone)).replace(tzinfo=None)) for t in instants
        ]
        for zone in ZONES
    }


@pytest.mark.parametrize("zone", ZONES)
@settings(max_examples=6)
@given(
    minutes=st.sets(st.sampled_from([0, 15, 30, 45]), min_size=1, max_size=2),
    hours=st.sets(st.sampled_from([0, 1, 2, 3, 9, 23]), min_size=1, max_size=3),
    weekdays=st.sets(st.integers(1, 6), max_size=3).map(lambda days: {0, *days}),
    hourly=st.booleans(),
)
def test_a_year_has_no_doubled_or_skipped_run(clocks, zone, minutes, hours, weekdays, hourly):
    """Against a daemon that just watches the clock."""

    def fits(wall):
        in_hour = hourly or wall.hour in hours
        return wall.minute in minutes and in_hour and wall.isoweekday() % 7 in weekdays

    expected, reached = [], clocks[zone][0][1]
    for instant, wall in clocks[zone][1:]:
        passed = []
        while reached < wall:
            passed.append(reached := reached + timedelta(minutes=15))
        if any(map(fits, [wall] if hourly else passed)):
            expected.append(instant)
    minute, hour, weekday = (",".join(map(str, field)) for field in (minutes, hours, weekdays))
    cron = f"{minute} {'*' if hourly else hour} * * {weekday}"
    assert year_of(Timing.parse(START, ZoneInfo(zone), cron=cron)) == expected


@given(st.integers(60, 10**6), st.floats(0, 10**8))
def test_an_interval_does_not_drift(seconds, later):
    following = Timing.parse(START, BERLIN, every=str(seconds)).next_after(START + later)
    assert (following - START) % seconds == 0
    assert 0 < following - (START + later) <= seconds


def test_a_time_without_an_offset_is_the_owners():
    timing = Timing.parse(START, ZoneInfo("Asia/Kolkata"), at="2027-01-02T17:30")
    assert year_of(timing) == [datetime(2027, 1, 2, 12, tzinfo=UTC).timestamp()]


@pytest.mark.parametrize(
    ("when", "reason"),
    [
        ({"at": "2020-01-01T10:00"}, "in the past"),
        ({"at": "2027-02-30T10:00"}, "not a possible date"),
        ({"at": "Friday"}, "not a possible date"),
        ({"at": "2027-03-01"}, "no time of day"),
        ({"at": "9999-12-31T23:59"}, "100 years"),
        ({"every": "59"}, "too short"),
        ({"every": "-60"}, "not a length of time"),
        ({"every": "999999999999w"}, "100 years"),
        ({"cron": "0 0 9 * * *"}, "has 6"),
        ({"cron": "@daily"}, "five fields"),
        ({"cron": "0 9 30 2 *"}, "No date fits"),
        ({"cron": "0 9 15 * 1#1"}, "No date fits"),
        ({"cron": "R 9 * * *"}, "random"),
        ({"cron": "*/90 * * * *"}, "too long"),
        ({"cron": "61 * * * *"}, "not valid"),
        ({"cron": "* * * * *", "every": "60"}, "exactly one"),
        ({}, "exactly one"),
    ],
)
def test_bad_input_is_refused_with_the_reason(when, reason):
    with pytest.raises(BrainError, match=reason):
        Timing.parse(START, BERLIN, **when)


@pytest.mark.parametrize("name", ["Mars/Olympus", "../etc/passwd", "Europe", "a" * 500, "a\0"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(BrainError, match="not a known time zone"):
        zone_named(name)


@settings(max_examples=300)
@given(
    st.lists(
        st.text("0123579*/-,#lw?²", min_size=1, max_size=4) | st.just("*"), min_size=5, max_size=5
    )
)
def test_any_expression_is_refused_or_runs(fields):
    try:
        timing = Timing.parse(START, BERLIN, cron=" ".join(fields))
    except BrainError:
        return
    first, second = islice(timing.times_after(START), 2)
    assert START < first < second
