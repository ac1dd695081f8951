"""A sample owner's vault in the week of Monday, 8 March 2027, and their phone."""

import os
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import SecretStr

from brain.agenda.calendar.refresher import Refresher
from brain.clock import Clock
from brain.home import Home
from brain.settings import Settings
from tests.commands.chat import PHONE, Chat
from tests.fakes.calendar import FakeCalendar, calendar, event

ZONE = "Europe/Berlin"


def at(text):
    """The instant of a time in 2027, such as "03-10 08:00"."""
    return datetime.fromisoformat(f"2027-{text}").replace(tzinfo=ZoneInfo(ZONE)).timestamp()


class Owner(Chat):
    def __init__(self, folder, now, **settings):
        self.folder, self.now, self.settings = folder, now, {"DOCTOR_TIME": "off"} | settings
        self.restart()

    def restart(self):
        values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state", "TZ": ZONE}
        values |= {"TELEGRAM_BOT_TOKEN": "1:a", "ALLOWED_USER_IDS": str(PHONE.chat)}
        settings = Settings.of(values | self.settings, self.folder / ".env")
        self.home = Home.open(settings, clock=Clock(settings.tz, self.now))

    def reports_at(self, time):
        self.now.at = at(time)
        self.home.reports.send_due()
        return self.received()

    def note(self, path, *lines, changed="03-09 12:00"):
        self.write(path, "\n".join([*lines, ""]))
        os.utime(self.home.vault.root / path, (at(changed), at(changed)))

    def card(self, path, kind, description, *lines, more=(), changed="03-09 12:00"):
        head = ["---", f"type: {kind}", f"description: {description}", *more, "---"]
        self.note(path, *head, *lines, changed=changed)

    def subscribe(self, *events):
        with FakeCalendar() as service:
            Refresher(self.home.store, [SecretStr(service.publish(calendar(*events)))]).catch_up()


def meeting(title, start, *lines):
    return event(title, f"DTSTART;TZID={ZONE}:2027{start}00", "DURATION:PT1H", *lines)


def fill(owner):
    owner.card(
        "business/contacts/Dana Reyes.md",
        "contact",
        "Runs operations at Acme",
        "## Log",
        "- [[2027-02-10]] First call.",
        "- [[2027-03-03]] **Agreed** to join the [[Acme pilot|pilot]].",
        "## Tasks",
        "- [ ] Ask about the budget",
        more=["email: dana@acme.example"],
    )
    owner.card(
        "business/contacts/Omar Haddad.md",
        "contact",
        "A drummer",
        "- [[2027-01-05]] Rehearsal.",
        "- [[2027-01-12]] Lent him the amp.",
        more=["birthday: 1985-03-10"],
    )
    owner.card(
        "projects/Acme pilot.md",
        "project",
        "Three months of trial",
        "- [ ] Send [[Dana Reyes|Dana]] the contract 📅 2027-03-10",
        "- [ ] Book the room 📅 2027-03-08",
        "- [ ] Order the badges 📅 2027-03-11",
        "- [x] Draft the scope ✅ 2027-03-08",
        "- [x] Fix the price ✅ 2027-03-10",
        "- [x] Sign the NDA ✅ 2027-03-02",
    )
    active, paused = ["status: active"], ["status: paused"]
    owner.card("projects/Kitchen.md", "project", "Tiles", more=active, changed="02-01 12:00")
    owner.card("projects/Boat.md", "project", "One day", more=paused, changed="02-01 12:00")
    old = ["updated: 2026-06-01"]
    about = "A free trial is never taken seriously"
    owner.card("thoughts/Charge for pilots.md", "note", about, "See [[Acme pilot]].", more=old)
    owner.card("thoughts/Paper boats.md", "note", "How to fold one", more=old)
    owner.note(
        "goals/3-weekly.md", "# This week", "- [x] Run twice ✅ 2027-03-10", "- [ ] Call the bank"
    )
    for day in ("01-05", "01-12", "02-10", "03-03"):
        owner.note(f"daily/2027-{day}.md", "## 09:00 [text]", "A day.")
    for day, count in {"08": 5, "09": 3, "10": 8, "12": 2}.items():
        entries = (f"## 1{n}:00 [voice]\nOn the [[Acme pilot]]." for n in range(count))
        owner.note(f"daily/2027-03-{day}.md", *entries)
    owner.subscribe(
        meeting("Pilot review", "0310T1000", "ATTENDEE;CN=D. Reyes:mailto:Dana@acme.example"),
        meeting("Lunch with Dana", "0310T1300"),
        meeting("Dentist", "0311T0830"),
    )
