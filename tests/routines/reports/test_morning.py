"""What the morning brief and the evening report say."""

import pytest

from brain.routines.nightly.report import Evening
from brain.routines.nightly.state import Summary
from tests.routines.reports.sample import at, fill, meeting


def brief(owner):
    (message,) = owner.reports_at("03-10 08:00")
    return message


def test_an_empty_day_is_one_line(owner):
    message = brief(owner)
    assert (message.text, message.buttons) == ("☀️ Good morning. Nothing is planned for today.", {})


def test_a_meeting_has_its_people_the_last_contact_and_what_is_open(owner):
    fill(owner)
    owner.note("daily/2027-03-09.md", "- [ ] Ring [[Dana Reyes]]", "> A stranger on [[Dana Reyes]]")
    message = brief(owner)
    assert message.text.splitlines()[:11] == [
        "☀️ Today, Wednesday 10 March",
        "🎂 Omar Haddad · turns 42",
        "🗓 10:00–11:00 Pilot review · D. Reyes",
        "👤 Dana Reyes · Runs operations at Acme",
        "Last contact: 3 Mar · Agreed to join the pilot.",
        "☐ Send Dana the contract · due 10 Mar",
        "☐ Ask about the budget",
        "… and 1 more",
        "",
        "🗓 13:00–14:00 Lunch with Dana",
        "☐ Send Dana the contract · Acme pilot",
    ]
    assert "Runs operations" in owner.press(message, "📄 Dana Reyes").text


@pytest.mark.parametrize(
    ("title", "attendee", "shown"),
    [
        ("Call with dana reyes", "", ["Dana Reyes"]),
        ("Dana / Lee Park sync", "", ["Dana Reyes", "Lee Park"]),
        ("Review", '"Reyes, Dana"', ["Dana Reyes"]),
        ("Call Mum", "", ["Lee Wong"]),
        ("Обед: Иван Петров", "", ["Иван Петров"]),
        ("Lunch with Lee", "", []),
        ("Lunch with Dana Smith", "", []),
        ("Lunch with Dana", "Dana Smith", []),
        ("Review", "Dana", []),
        ("Read the will", "", []),
    ],
)
def test_a_card_is_shown_only_for_the_right_person(owner, title, attendee, shown):
    owner.card("Dana Reyes.md", "contact", "a")
    owner.note("30 People/Lee Park.md", "A friend.")
    owner.note("Lee Wong.md", "---", 'categories: ["[[People]]"]', "aliases: [Mum]", "---")
    owner.note("Иван Петров.md", "#person")
    owner.card("Will Ames.md", "person", "b")
    invited = [f"ATTENDEE;CN={attendee}:mailto:x@example.org"] if attendee else []
    owner.subscribe(meeting(title, "0310T1000", *invited))
    assert [label[2:] for label in brief(owner).buttons if label[0] == "📄"] == shown


def test_an_appointment_has_the_people_that_it_links_to_and_their_last_meeting(owner):
    owner.card("Lee Park.md", "contact", "Plays *the* [[Drums|drums]]")
    owner.card("Lee Wong.md", "contact", "b")
    owner.note("Jam.md", "---", "date: 2027-02-20", 'people: ["[[Lee Park]]"]', "---")
    owner.note("Next jam.md", "---", "date: 2027-04-20", 'people: ["[[Lee Park]]"]', "---")
    owner.note("Plans.md", "- [ ] Tea with [[Lee Park|Lee]] #appointment ⏰ 2027-03-10 16:00")
    assert brief(owner).text.splitlines()[1:] == [
        "🗓 16:00 Tea with Lee",
        "👤 Lee Park · Plays the drums",
        "Last contact: 20 Feb · Jam",
    ]


@pytest.mark.parametrize(
    ("time", "next_day"), [("03-10 21:00", "Tomorrow"), ("03-11 03:00", "Today")]
)
def test_the_evening_tells_what_was_done_what_is_open_and_what_comes(owner, time, next_day):
    owner.now.at = at(time)
    fill(owner)
    evening = Evening(owner.home.index, owner.home.agendas, owner.home.i18n)
    done, left, coming = evening.tasks().text.split("\n\n")
    assert "Wednesday 10 March" in evening.title
    assert done == "**Done (2)**\n✓ Run twice\n✓ Fix the price"
    assert [line.split(" · ")[0] for line in left.splitlines()] == [
        "**Still open (3)**",
        "☐ Send Dana the contract",
        "☐ Book the room",
        "☐ Call the bank",
    ]
    assert coming.splitlines()[:2] == [
        f"**{next_day}, Thursday 11 March**",
        "🗓 08:30–09:30 Dentist",
    ]


def test_the_summaries_of_missed_days_are_named_and_outside_ones_quoted(owner):
    written = [("09", "Earlier.", False), ("10", "Own.", False), ("09", "Ann wrote.", True)]
    summaries = [Summary(note=f"daily/2027-03-{d}.md", text=t, is_outside=o) for d, t, o in written]
    assert list(
        Evening(owner.home.index, owner.home.agendas, owner.home.i18n).summaries(summaries)
    ) == [
        "**Tuesday 9 March**\nEarlier.",
        "> 📨 Ann wrote.",
        "**Today, Wednesday 10 March**\nOwn.",
    ]


@pytest.mark.parametrize("day", ["2027-02-30", "2026-11-31T10:00", "0000-01-01"])
def test_a_last_contact_that_is_no_day_is_passed_over(owner, day):
    owner.card(
        "Lee Park.md", "contact", "a", "- [[2027-02-01]] Tea.", more=[f"last_contact: {day}"]
    )
    owner.note("daily/2027-02-01.md", "Rain.")
    owner.subscribe(meeting("Call Lee Park", "0310T1000"))
    assert "Last contact: 1 Feb · Tea." in brief(owner).text


def test_a_birthday_that_is_no_day_is_named(owner):
    owner.card("Lee Park.md", "contact", "a", more=["birthday: 1985-04-31"])
    assert "I cannot tell the birthday in Lee Park.md" in brief(owner).text
