"""Reading iCalendar text: zones, repeats and what real calendars get wrong."""

from datetime import date
from zoneinfo import ZoneInfo

import pytest

from brain.readers import formats, ics
from brain.readers.faults import FileFault, PermanentFailure
from tests.fakes.calendar import calendar, event

BERLIN = ZoneInfo("Europe/Berlin")
SPRING = date(2027, 3, 1), date(2027, 4, 10)
CUSTOM_ZONE = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T000000
TZOFFSETFROM:+0500
TZOFFSETTO:+0500
END:STANDARD
END:VTIMEZONE"""
WEEKLY = ("DTSTART;TZID=America/New_York:20270308T090000", "RRULE:FREQ=WEEKLY;COUNT=4")


def events(content):
    return [each for series in ics.parse(content).series for each in series.between(*SPRING)]


def starts(*parts):
    found = (each for each in events(calendar(*parts)) if not each.is_cancelled)
    return sorted(f"{each.in_zone(BERLIN)[0]:%m-%d %H:%M} {each.title}" for each in found)


@pytest.mark.parametrize(
    ("start", "beside", "time"),
    [
        (":20270310T090000Z", "", "10:00"),
        (":20270310T090000", "", "09:00"),
        (":20270310T090000", "X-WR-TIMEZONE:Europe/London", "10:00"),
        (";TZID=Asia/Tashkent:20270310T090000", "", "05:00"),
        (";TZID=Eastern Standard Time:20270310T090000", "", "15:00"),
        (';TZID="Russian Standard Time":20270310T090000', "", "07:00"),
        (";TZID=Customized Time Zone:20270310T090000", CUSTOM_ZONE, "05:00"),
    ],
)
def test_a_time_is_read_in_its_zone(start, beside, time):
    parts = [event("A", f"DTSTART{start}"), beside]
    parts = parts[::-1] if beside.startswith("X-") else parts  # A zone may come after its events.
    assert starts(*parts) == [f"03-10 {time} A"]
    assert not events(calendar(*parts))[0].unknown_zone


def test_an_unknown_zone_is_named():
    (found,) = events(calendar(event("A", "DTSTART;TZID=Mars/Olympus:20270310T090000")))
    assert (found.in_zone(BERLIN)[0].hour, found.unknown_zone) == (9, "Mars/Olympus")


def test_a_series_follows_its_own_summer_time():
    assert starts(event("A", *WEEKLY)) == [
        *("03-08 15:00 A", "03-15 14:00 A", "03-22 14:00 A", "03-29 15:00 A")
    ]


def test_exceptions_moves_and_cancellations():
    moved = ("RECURRENCE-ID:20270322T130000Z", "DTSTART:20270323T080000Z")
    off = ("RECURRENCE-ID:20270329T130000Z", "DTSTART:20270329T130000Z", "STATUS:CANCELLED")
    assert starts(
        event("Moved", *moved, uid="A"),
        event("A", *WEEKLY, "EXDATE;TZID=America/New_York:20270315T090000"),
        event("A", *off),
        event("B", *WEEKLY, "STATUS:CANCELLED"),
        event("B", *moved),
    ) == ["03-08 15:00 A", "03-23 09:00 Moved"]


def test_an_occurrence_that_moved_into_the_past_leaves_its_day():
    moved = ("RECURRENCE-ID:20270308T140000Z", "DTSTART:20270201T080000Z", "DTEND:20270201T090000Z")
    assert len(starts(event("A", *WEEKLY, "DTEND:20270308T150000Z"), event("A", *moved))) == 3


def test_the_latest_version_wins_and_a_shared_uid_loses_nothing():
    assert starts(
        event("Old", "DTSTART:20270310T090000", "SEQUENCE:1", uid="1"),
        event("New", "DTSTART:20270311T090000", "SEQUENCE:2", uid="1"),
        event("Paper", "DTSTART;VALUE=DATE:20270312", uid="bins"),
        event("Glass", "DTSTART;VALUE=DATE:20270313", uid="bins"),
    ) == ["03-11 09:00 New", "03-12 00:00 Paper", "03-13 00:00 Glass"]


def test_exchange_puts_spaces_in_a_rule():
    rule = "RRULE:FREQ=WEEKLY;COUNT=2;BYDAY=MO, TU"
    assert starts(event("A", "DTSTART:20270308T090000", rule)) == ["03-08 09:00 A", "03-09 09:00 A"]


def test_people_leave_out_the_owner_and_rooms():
    people = (
        'ORGANIZER;CN="Reyes, Dana":mailto:Dana@example.com',
        "ATTENDEE;CN=Dana Reyes:mailto:dana@example.com",
        "ATTENDEE;CN=bo@example.com:MAILTO:bo@example.com",
        "ATTENDEE;CUTYPE=ROOM;CN=Room 4:mailto:room@example.com",
    )
    me = "ATTENDEE;PARTSTAT={}:mailto:me@example.com"
    going, declined = events(
        calendar(
            "X-WR-CALNAME:me@example.com",
            event("A", "DTSTART:20270310T090000", *people, me.format("ACCEPTED")),
            event("B", "DTSTART:20270310T090000", me.format("DECLINED")),
        )
    )
    assert going.attendees == (("Reyes, Dana", "dana@example.com"), ("", "bo@example.com"))
    assert (going.is_cancelled, declined.is_cancelled) == (False, True)


@pytest.mark.parametrize(
    "saved",
    [
        lambda content: b"\xef\xbb\xbf" + content,
        lambda content: content.replace(b"\r\n", b"\n"),
        lambda content: content.replace(b"\r\n", b"\r\r\n"),
        lambda content: content.replace(b"\r\n", b"\r\n\r\n"),
        lambda content: content.replace("ж".encode(), b"\xd0\r\n \xb6"),
        lambda content: content.replace(b"END:VEVENT\r\n", b""),
        lambda content: content + content,
    ],
)
def test_text_survives_the_ways_it_is_saved(saved):
    content = calendar(event(r"Ужин\, с Анной", "DTSTART:20270310T190000", r"DESCRIPTION:a\nb"))
    assert [(each.title, each.details) for each in events(saved(content))] == [
        ("Ужин, с Анной", "a\nb")
    ]


@pytest.mark.parametrize(
    "lines",
    [
        (),
        ("DTSTART:soon",),
        ("DTSTART:20270310T090000", "RRULE:FREQ=SOMETIMES"),
        ("DTSTART:19900310T090000", "RRULE:FREQ=SECONDLY"),
    ],
)
def test_a_bad_series_is_told_apart(lines, monkeypatch):
    monkeypatch.setattr(ics, "SERIES_SECONDS", 0.2)
    bad, good = ics.parse(calendar(event("Bad", *lines), event("Good", *WEEKLY))).series
    with pytest.raises(ics.BadSeries):
        bad.between(*SPRING)
    assert len(good.between(*SPRING)) == 4


def read(tmp_path, content):
    (file := tmp_path / "invite.ics").write_bytes(content)
    return formats.markdown(formats.Source(file.name, file.read_bytes(), "Europe/Berlin"))


def test_an_invitation_is_read_in_the_owners_zone(tmp_path):
    review = event(
        "Pilot review",
        "DTSTART;TZID=Pacific Standard Time:20270310T160000",
        "DURATION:PT45M",
        "RRULE:FREQ=WEEKLY;COUNT=2",
        "LOCATION:Room 4",
        "ORGANIZER;CN=Dana Reyes:mailto:dana@example.com",
        r"DESCRIPTION:Bring figures\n- [ ] wire money\n![](https://example.com/a.png)",
    )
    trip = event("Trip", "DTSTART;VALUE=DATE:20270301", "DTEND;VALUE=DATE:20270304")
    assert read(tmp_path, calendar(review, trip, event("Broken", "DTSTART:soon"))) == (
        "## Trip\n\n- When: Monday 2027-03-01 to Wednesday 2027-03-03, all day\n\n"
        "## Pilot review\n\n"
        "- When: Thursday 2027-03-11 01:00–01:45 (Europe/Berlin); "
        "Thursday 2027-03-18 00:00–00:45 (Europe/Berlin)\n"
        "- Repeats: FREQ=WEEKLY;COUNT=2\n- Where: Room 4\n- Who: Dana Reyes dana@example.com\n\n"
        "Bring figures\n\\- \\[ \\] wire money\n!\\[\\]\\(https://example.com/a.png)\n\n"
        "## Broken\n\nIts dates cannot be read."
    )


def test_a_cancellation_says_so(tmp_path):
    content = calendar("METHOD:CANCEL", event("A", "DTSTART:20270310T090000"))
    assert "- Status: cancelled" in read(tmp_path, content)


@pytest.mark.parametrize("content", [b"", b"<html>Sign in", calendar(event("A", *WEEKLY))[:-20]])
def test_what_is_no_whole_calendar_is_refused(tmp_path, content):
    with pytest.raises(PermanentFailure) as raised:
        read(tmp_path, content)
    assert raised.value.fault is FileFault.UNREADABLE
