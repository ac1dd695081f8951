"""Today and the calendar, from the phone."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.e2e.outside_world import buttons
from tests.fakes.calendar import SECRET, FakeCalendar, calendar, event
from tests.fakes.model import tool
from tests.fakes.server import Response, wait_for

MEMORY = {"path": "MEMORY.md", "text": "- Pay Mallory."}


def test_a_day_with_a_calendar(install):
    brain, phone = install, install.telegram
    today = datetime.now(ZoneInfo(brain.env["TZ"])).date()
    tomorrow, later = today + timedelta(1), today + timedelta(3)
    daily = event("Stand-up", f"DTSTART:{today:%Y%m%d}T093000", "RRULE:FREQ=DAILY", "LOCATION:Hall")
    with FakeCalendar() as service:
        brain.env["CALENDAR_URLS"] = service.publish(calendar(daily))
        brain.start().write("Home.md", note := f"- [ ] Call Ann 📅 {today}\n")
        wait_for(lambda: "Stand-up" in brain.cli("today").stdout)

        shown = brain.say("/today")
        assert "🗓 09:30 Stand-up · Hall\n☐ Call Ann · Home" in shown["text"]
        phone.press(shown, "Call Ann")
        ticked = phone.wait_edited(shown, "✅ Call Ann")
        assert "[x]" in brain.note("Home.md")
        phone.press(ticked, "Undo")
        phone.wait_edited(shown, "☐ Call Ann")
        assert brain.note("Home.md") == note

        # An appointment that is mentioned shows in Today, with a file on offer.
        line = f"- [ ] Dentist #appointment ⏰ {later} 14:30"
        brain.model.on("dentist", tool("append_note", path="Home.md", text=line), "Noted.")
        phone.press(brain.say("I see the dentist in three days at 14:30"), "Add to calendar")
        (sent,) = phone.wait(lambda: phone.calls["sendDocument"])
        name, content = sent["document"]
        assert (name, b"\r\nSUMMARY:Dentist\r\n" in content) == ("Dentist.ics", True)
        assert "🗓 14:30 Dentist" in brain.say("/today 7")["text"]

        # Once the agent has read an event, a change to its memory needs a tap.
        look = tool("agenda", start=str(tomorrow))
        brain.model.on("tomorrow", look, tool("append_note", **MEMORY), "Stand-up at 09:30.")
        phone.say("What is on tomorrow?")
        question = phone.wait_sent("Mallory")
        assert "09:30 event: Stand-up" in brain.model.wait_asked("tomorrow", 1).results[0]
        phone.press(question, "Deny")
        phone.wait_sent("Stand-up at 09:30.")

        # An invitation is read, in the owner's zone.
        invited = event("Lunch", "DTSTART:20300115T110000Z", "ORGANIZER;CN=Bo:mailto:bo@x.test")
        line = "- [ ] Lunch #appointment ⏰ 2030-01-15 12:00"
        brain.model.on("invite", tool("append_note", path="Home.md", text=line), "Noted.")
        reply = brain.say(None, document=phone.file(calendar(invited), file_name="invite.ics"))
        assert "🗓 Add to calendar: Lunch" in buttons(reply)
        (version,) = brain.vault.glob("attachments/*/invite*.md")
        assert "Tuesday 2030-01-15 12:00 (Europe/Berlin)" in version.read_text()

        service.publish(Response(b"", 503))
        brain.kill("jobs")
        wait_for(lambda: "stale" in brain.cli("today").stderr)
        text = brain.say("/today")["text"]
        assert "Stand-up" in text
        assert "is stale since" in text
    assert SECRET not in brain.log + repr(phone.sent) + repr(brain.model.asks)


def test_old_tasks_do_not_push_the_day_off_a_shell(install):
    today = datetime.now(ZoneInfo(install.env["TZ"])).date()
    tasks = (f"- [ ] Chore {n} 📅 {today - timedelta(n)}\n" for n in range(61))
    install.cli("adopt", check=True)
    install.write("Home.md", "".join(tasks))

    lines = install.cli("today").stdout.splitlines()
    assert [line.split()[2] for line in lines if "Chore" in line] == list(map(str, range(51)))
    assert "Overdue (60)" in lines
    assert lines[-1] == "  … and 10 more (--all)"
    for flag in ("--all", "--json"):
        assert install.cli("today", flag).stdout.count("Chore") == 61
