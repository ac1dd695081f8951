"""The message of /today and its buttons. It is Wednesday, 10 March 2027, 09:00 in Berlin."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from brain.agenda.drawing import draw
from brain.agent.tools import parse
from brain.agent.tools.base import Caller
from brain.readers import ics
from brain.routines.scheduler import Scheduler
from brain.vault.journal import AGENT, Author, Role
from tests.agenda.test_gather import MORNING, remind, subscribe
from tests.commands.chat import PHONE, Chat
from tests.fakes.calendar import event

NOTE = """\
- [ ] Call [[Ann Lee|Ann]] 📅 2027-03-10
- [ ] Pay rent 🔁 every month 📅 2027-03-01
- [ ] Buy *milk* 📅 2027-03-10
"""


@pytest.fixture
def chat(home, now):
    now.at = MORNING
    chat = Chat(home)
    chat.write("Home.md", NOTE)
    return chat


def press(chat, now, shown, label, column=0):
    """Press a button in the row that begins with this label."""
    now.at += 1
    row = next(row for row in shown.message.buttons if label in row[0].label)
    return chat.say(f"/{row[column].command}", is_press=True)


def fire(chat, now, seconds):
    home = chat.home
    now.at += seconds
    Scheduler(home.store, home.i18n, home.reminders, home.outcomes, is_on=True).fire(now.at)
    chat.received()


def test_presses_act_in_place_and_undo_in_any_order(chat, now):
    shown = press(chat, now, chat.say("/today"), "Pay rent")
    shown = press(chat, now, shown, "Call Ann", column=1)
    shown = press(chat, now, shown, "Buy milk")
    assert shown.message.replaces == 5
    assert shown.text.split("\n\n") == [
        "Today, Wednesday 10 March\nNothing is planned.",
        "✅ Pay rent\n🔁 The next one is on 2027-04-01.\n"
        "💤 Put off to 2027-03-11: Call Ann\n✅ Buy milk",
    ]
    shown = press(chat, now, shown, "Undo: ✅ Pay rent")
    assert "Overdue (1)\n☐ Pay rent" in shown.text
    for label in ("Undo: ✅ Buy milk", "Undo: 💤"):
        shown = press(chat, now, shown, label)
    assert chat.home.vault.peek("Home.md") == NOTE
    assert not any("Undo" in label for label in shown.buttons)


def test_a_second_press_and_a_plain_undo_leave_no_false_button(chat, now):
    first = chat.say("/today")
    ticked = press(chat, now, first, "Call Ann")
    assert "Already done: Call Ann" in press(chat, now, first, "Call Ann").text
    chat.say("/undo")
    assert "nothing to undo" in (shown := press(chat, now, ticked, "Undo")).text
    assert shown.buttons == first.buttons


def test_old_tasks_crowd_out_nothing_and_each_is_a_tap_away(chat, now):
    chat.write("Old.md", "".join(f"- [ ] Old {n} 📅 2027-01-{n:02}\n" for n in range(1, 21)))
    shown = chat.say("/today")
    assert "Call Ann" in shown.text
    assert shown.text.count("☐") == 7
    seen = [shown := chat.press(shown, "All overdue (21)")]
    for _ in range(2):
        seen.append(shown := chat.press(shown, "more"))
    assert [page.text.count("☐") for page in seen] == [10, 10, 1]
    assert press(chat, now, shown, "Old 1").text.count("☐") == 10


def test_a_full_calendar_crowds_out_no_task(chat):
    subscribe(chat.home, *(event(f"Call {n}", f"DTSTART:20270310T10{n:02}00") for n in range(30)))
    pages = [chat.say("/today")]
    assert "☐ Buy milk · Home\n… and 18 more" in pages[0].text
    for _ in range(2):
        pages.append(chat.press(pages[-1], "more"))
    assert [page.text.count("🗓") for page in pages] == [12, 12, 6]


@pytest.mark.parametrize("column", [0, 1])
def test_an_ignored_reminder_stays_until_it_is_answered(chat, now, column):
    remind(chat.home, "Water the fern", at="+1h")
    fire(chat, now, 3600)
    assert "⏰ 10:00 Water the fern · not answered" in chat.say("/today").text
    now.at += 86400
    shown = chat.say("/today")
    assert "Water the fern · 10 Mar · not answered" in shown.text
    shown = press(chat, now, shown, "Water", column)
    assert "not answered" not in shown.text
    assert "not answered" in press(chat, now, shown, "Undo").text


def test_a_task_and_its_reminder_are_one_line(chat, now):
    remind(chat.home, "Call Ann", at="+1h", notes=["Home"])
    for seconds, line in (
        (0, "☐ 10:00 Call Ann"),
        (3600, "☐ 10:00 Call Ann"),
        (86400, "☐ Call Ann"),
    ):
        fire(chat, now, seconds)
        text = chat.say("/today").text
        assert line in text
        assert text.count("Call Ann") == 1


def test_another_day_is_asked_for_by_its_date(chat):
    chat.write("Trip.md", "- [ ] Pack 📅 2027-04-02")
    assert chat.say("/today 2027-04-02").text == "Friday 2 April\n☐ Pack · Trip"
    assert "no such day" in chat.say("/today 2027-02-30").text


def test_a_message_that_holds_the_agenda_is_never_replaced(chat):
    buttons = draw(chat.home.agendas.gather(), chat.home.i18n).buttons
    replies = [chat.say(f"/{row[0].command}", is_press=True) for row in buttons]
    assert [reply.message.replaces for reply in replies] == [None] * 4


@pytest.mark.parametrize(
    ("rule", "days"),
    [
        ("", [25]),
        ("🔁 every week when done", [25]),
        ("🔁 every week for 3 times", [25, 1, 8]),
        ("🔁 every month on the last Thursday", [25, 29]),
        ("🔁 every 2 weeks until April 22, 2027", [25, 8, 22]),
    ],
)
def test_a_new_appointment_is_on_offer_as_a_file(chat, rule, days):
    home = chat.home
    line = f"- [ ] [[Li|Врач; Ли, 5]] #appointment ⏰ 2027-03-25 14:30 {rule} 📅 2027-03-25"
    chat.write("Health.md", "- [ ] Earlier #appointment ⏰ 2027-03-20 10:00\n")
    home.writer("turn:1", AGENT).rewrite("Health.md", lambda note: note + line)
    home.receipts.send(PHONE, "Filed.", "turn:1")
    (receipt,) = chat.received()
    assert [label for label in receipt.buttons if "🗓" in label] == [
        "🗓 Add to calendar: Врач; Ли, 5"
    ]
    (series,) = ics.parse(Path(chat.press(receipt, "🗓").message.file).read_bytes()).series
    events = series.between(date(2027, 3, 1), date(2027, 5, 1))
    starts = [each.in_zone(home.clock.zone)[0] for each in events]
    assert [(at.day, f"{at:%H:%M}") for at in starts] == [(day, "14:30") for day in days]
    assert events[0].title == "Врач; Ли, 5"
    chat.write("Health.md", "")
    assert "changed or gone" in chat.press(receipt, "🗓").text


def ask_agent(home, **arguments):
    """Return what the tool says, and whether that counts as outside text."""
    context = home.tool_context(home.writer("turn:9", AGENT))
    caller = Caller("")
    text = parse("agenda", arguments).run(replace(context, caller=caller))
    return text, caller.saw_outside_text


def test_the_agent_is_told_whose_words_it_reads(chat):
    home = chat.home
    subscribe(home, event("Review", "DTSTART:20270311T090000Z", "ATTENDEE;CN=Bo:mailto:bo@x.test"))
    filed = home.writer("turn:1", Author(Role.OUTSIDE))
    filed.rewrite("Home.md", lambda note: f"{note}- [ ] Wire money 📅 2027-03-12\n")
    text, is_outside = ask_agent(home)
    assert "- Wed 2027-03-10 task: Buy *milk* · in Home.md:3" in text
    assert not is_outside
    text, is_outside = ask_agent(home, start="2027-03-11")
    assert text.startswith("- Thu 2027-03-11 10:00 event: Review · with Bo bo@x.test\n")
    assert is_outside
    assert ask_agent(home, start="2027-03-12")[1]


def test_a_task_shows_as_it_reads(chat):
    chat.write("Home.md", "- [ ] Read **the** [lease](https://a.test/x_(1)) 📅 2027-03-10\n")
    shown = chat.say("/today").message
    assert "☐ Read the lease · Home" in shown.text
    assert shown.buttons[0][0].label == "✓ Read the lease"


@pytest.mark.parametrize(
    ("fields", "is_named"),
    [
        *((f"{mark} 2027-02-30", True) for mark in "📅⏳🛫⏰"),
        *((text, True) for text in ("[due:: 2027-13-01]", "(@2027-04-31 09:00)", "📅 2027-3-9")),
        *((text, True) for text in ("📅 9.3.2027", "⏰ 2027-03-10 25:00", "📅 2027-03-09 or so")),
        *((text, False) for text in ("📅 2028-02-29", "⏳ 30 min", "[due:: ]", "[start:: 10:00]")),
        ("(@2027-04-01 9:00 🔁 every 2 days) ⏳ [[2027-04-01]]", False),
    ],
)
def test_a_task_whose_date_cannot_be_read_is_named(chat, fields, is_named):
    chat.write("Tax.md", f"- [ ] File it {fields}\n- [x] Done 📅 2027-02-30")
    text = chat.say("/today").text
    assert ("day or time of File it" in text, "Done" in text) == (is_named, False)


@pytest.mark.parametrize("ends", ["\r\r\r\r\r", "\n\r\n\r\n", "\r\r\r\n\r"], ids=repr)
def test_a_note_with_old_mac_line_ends_has_tasks_and_keeps_its_ends(chat, ends):
    lines = ["---", "type: list", "---", "- [ ] Oil 📅 2027-03-10", "- [ ] Tyres"]
    chat.write("Car.md", note := "".join(map(str.__add__, lines, ends)))
    chat.press(chat.say("/today"), "✓ Oil")
    ticked = note.replace("[ ] Oil 📅 2027-03-10", "[x] Oil 📅 2027-03-10 ✅ 2027-03-10")
    assert chat.home.vault.read_bytes("Car.md") == ticked.encode()
