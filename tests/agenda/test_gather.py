"""What the agenda holds. It is Wednesday, 10 March 2027, 09:00 in Berlin."""

from datetime import date
from zoneinfo import ZoneInfo

import pytest
from pydantic import SecretStr

from brain.agenda.birthdays import readings_of
from brain.agenda.calendar.refresher import Refresher
from brain.agenda.wording import Wording
from brain.clock import Clock
from brain.home import Home
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from tests.fakes.calendar import FakeCalendar, calendar, event

MORNING = 1804665600


@pytest.fixture(autouse=True)
def morning(now):
    now.at = MORNING


def write(home, path, *lines):
    (file := home.vault.root / path).parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join([*lines, ""]))


def subscribe(home, *events):
    with FakeCalendar() as service:
        Refresher(home.store, [SecretStr(service.publish(calendar(*events)))]).catch_up()


def remind(home, text, **when):
    now = home.clock.now()
    Jobs(home.store).add(JobRequest(say=text, **when).job(home.vault, home.clock.zone, now), now)


def lines(home, first=None, days=1):
    agenda = home.agendas.gather(first, days)
    wording = Wording(home.i18n, agenda.today)
    return [f"{item.day.day} {wording.plain_line(item)}" for item in agenda.items]


def test_each_of_a_tasks_dates_means_what_it_does_in_obsidian(home):
    write(
        home,
        "daily/2027-03-01.md",
        "- [ ] planned earlier ⏳ 2027-03-08 📅 2027-03-12",
        "- [ ] due 📅 2027-03-10",
        "- [/] begun [due:: 2027-03-10]",
        "- [ ] urgent ⏫ 📅 2027-03-10",
        "- [ ] planned ⏳ 2027-03-10 📅 2027-03-12",
        "- [ ] starts 🛫 2027-03-10",
        "- [ ] late but planned ⏳ 2027-03-10 📅 2027-03-01",
        "- [ ] timed ⏰ 2027-03-10 14:30",
        "- [ ] late 📅 2027-03-09",
        "- [ ] slipped ⏳ 2027-03-02",
        "- [ ] not before tomorrow 🛫 2027-03-11 ⏳ 2027-03-09",
        "- [ ] started long ago 🛫 2027-03-01",
        "- [ ] due later 🛫 2027-03-01 📅 2027-03-12",
        "- [ ] no date",
        "- [x] done 📅 2027-03-10",
        "- [-] dropped 📅 2027-03-09",
    )
    write(home, "Plan.sync-conflict-20270301-101010-ABCDEFG.md", "- [ ] copy 📅 2027-03-10")
    today = [
        "10 ☐ 14:30 timed",
        "10 ☐ urgent ⏫",
        "10 ☐ late but planned · due 1 Mar",
        "10 ☐ due",
        "10 ☐ begun",
        "10 ☐ planned · due 12 Mar",
        "10 ☐ starts",
        "10 ☐ planned earlier · due 12 Mar",
    ]
    assert lines(home) == today
    assert lines(home, days=3) == [*today, "11 ☐ not before tomorrow", "12 ☐ due later"]
    assert lines(home, date(2027, 3, 12)) == [
        *("12 ☐ planned earlier", "12 ☐ planned", "12 ☐ due later")
    ]
    agenda = home.agendas.gather()
    late = [item.text for item in agenda.items + agenda.overdue if item.overdue]
    assert late == ["late but planned", "late", "slipped"]
    part = home.agendas.gather(max_overdue=1)
    assert ([item.text for item in part.overdue], part.overdue_count) == (["late"], 2)


def test_events_lie_over_the_owners_days_wherever_they_are(home, now):
    subscribe(
        home,
        event("Trip", "DTSTART;VALUE=DATE:20270309", "DTEND;VALUE=DATE:20270312"),
        event("Holiday", "DTSTART;VALUE=DATE:20270310"),
        event("Flight", "DTSTART:20270310T210000Z", "DTEND:20270311T050000Z"),
        event("Party", "DTSTART:20270310T190000Z", "DTEND:20270310T230000Z", "LOCATION:Bo's"),
        event("Run", "DTSTART:20270310T070000"),
        event("Call", "DTSTART;TZID=Nowhere:20270311T100000"),
    )
    assert lines(home, days=3) == [
        "10 🗓 Holiday",
        "10 🗓 Trip · until 11 Mar",
        "10 🗓 07:00 Run",
        "10 🗓 20:00–00:00 Party · Bo's",
        "10 🗓 22:00 Flight · until 11 Mar",
        "11 🗓 Trip",
        "11 🗓 …–06:00 Flight",
        "11 🗓 10:00 Call · ⚠️ unknown time zone Nowhere",
    ]
    in_tokyo = Home.open(home.settings, clock=Clock(ZoneInfo("Asia/Tokyo"), now))
    assert lines(in_tokyo, days=2)[2:6] == [
        "10 🗓 07:00 Run",
        "11 🗓 Trip",
        "11 🗓 04:00–08:00 Party · Bo's",
        "11 🗓 06:00–14:00 Flight",
    ]


def test_an_appointment_is_an_event_and_is_never_overdue(home):
    write(
        home,
        "Health.md",
        "- [ ] Dentist #appointment ⏰ 2027-03-10 14:30 📅 2027-03-10",
        "- [ ] Physio #Appointment ⏰ 2027-03-03 10:00",
    )
    subscribe(home, event("Dentist", "DTSTART:20270310T133000Z"))
    assert lines(home) == ["10 🗓 14:30 Dentist"]
    assert home.agendas.gather().overdue == []


def test_a_repeating_reminder_is_listed_once_a_day(home, now):
    remind(home, "Water", every="1h")
    remind(home, "Call Bo", at="2027-03-11T15:00")
    assert lines(home, days=2) == ["10 ⏰ 10:00 Water", "11 ⏰ 00:00 Water", "11 ⏰ 15:00 Call Bo"]
    assert lines(home, date(2027, 3, 12)) == ["12 ⏰ 00:00 Water"]
    now.at += 2 * 86400  # Nothing has been running.
    assert [item.text for item in home.agendas.gather().overdue] == ["Call Bo", "Water"]


@pytest.mark.parametrize(
    ("year", "spellings"),
    [
        (1985, "1985-03-14|1985/3/14|14.03.1985|3/14/1985|14-03-1985|19850314|1985-03-14T00:00"),
        (1985, "14 March 1985|March 14th, 1985|14 марта 1985 г.|14 Mart 1985|1985-yil 14-mart"),
        (None, "--03-14|--0314|03-14|14.03|14/03|Mar 14|0000-03-14|1604-03-14|????-03-14|14.03.85"),
    ],
)
def test_spellings_of_a_birthday(year, spellings):
    for text in spellings.split("|"):
        assert readings_of(text) == {(3, 14, year)}, text


def test_a_birthday_may_be_a_link_to_its_day():
    assert readings_of("[[1985-03-04]]") == {(3, 4, 1985)}


def test_birthdays(home):
    cards = {
        "Dana": "birthday: 1985-03-10",
        "Bo": "Date of Birth: --03-10",
        "Аня": "день рождения: 11.03",
        "Leap": "birthday: 2000-02-29",
        "October": "dob: 14.10",
        "Unclear": "birthday: 03/11/1990",
        "Poet": "born: 1800-03-10\ndied: 1850-01-01",
        "Painter": "born: 1950",
    }
    for name, properties in cards.items():
        write(home, f"people/{name}.md", "---", properties, "---")
    write(home, "people/Inline.md", "birthday:: [[1990-03-11]]")
    assert sorted(lines(home, days=2)) == [
        *("10 🎂 Bo", "10 🎂 Dana · turns 42", "11 🎂 Inline · turns 37", "11 🎂 Аня")
    ]
    assert home.agendas.gather().gaps == []
    assert "`people/Unclear.md`" in home.agendas.gather(days=2).gaps[0]
    assert lines(home, date(2027, 2, 27), 3) == ["28 🎂 Leap · turns 27"]
    assert lines(home, date(2028, 2, 27), 3) == ["29 🎂 Leap · turns 28"]
    assert lines(home, date(2027, 10, 14)) == ["14 🎂 October"]
