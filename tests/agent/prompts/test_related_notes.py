import re
from dataclasses import replace
from datetime import timedelta

import pytest

from brain.agent.claude.keystrokes import typable
from brain.agent.prompts import related_notes
from brain.agent.prompts.seen import Seen
from brain.agent.tools.search import Search
from brain.memory.index.refresher import Refresher
from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from brain.vault.journal import AGENT, Author, Role
from brain.vault.markdown import daily
from tests.fakes.server import wait_for

HEADER = "[Sat 2027-01-02 09:14 voice] "
DANA = "---\ntype: contact\ndescription: Runs operations\n---\nSponsor."
OUTSIDE = Author(Role.OUTSIDE)


def attach(home, files, message, seen=None):
    for path, text in files.items():
        (home.vault.root / path).parent.mkdir(parents=True, exist_ok=True)
        (home.vault.root / path).write_text(text)
    seen = seen or Seen()
    return related_notes.attached(home.index, HEADER + message, seen=seen, jobs=home.job_text)


def attached(*arguments):
    return attach(*arguments).text


def remind(home, text, days, author=AGENT):
    at = f"{home.store.clock.today() + timedelta(days)} 12:00"
    job = JobRequest(say=text, at=at).job(home.vault, home.settings.tz, home.store.clock.now())
    return Jobs(home.store, ("test", author)).add(job, home.store.clock.now()).id


def test_each_subject_gets_its_card(home):
    files = {"Dana Reyes.md": DANA, "Acme pilot.md": "Starts in June.", "Voice.md": "Starlings"}
    files["daily/2027-01-02.md"] = (
        "## 09:00 [text]\npilot costs\n## 09:14 [voice]\nDana joins the pilot"
    )
    text = attached(home, files, "Dana joins the pilot")
    assert f'<note path="Dana Reyes.md" shown="whole">\n{DANA}\n</note>' in text
    assert "Starts in June." in text
    assert "- daily/2027-01-02.md#09:00 [text]: pilot costs" in text
    assert "09:14" not in text
    assert "Voice" not in text


@pytest.mark.parametrize(
    "message", ["cafe\u0301\tkayak", "my kayak\n> quoted\nleaks", "## kayak\n%% x"]
)
def test_the_message_itself_is_never_attached(home, message):
    now = home.store.clock.local()
    files = {f"daily/{now.date()}.md": daily.format_entry(now, "text", f"today: {message}")}
    assert "daily/" not in attached(home, files, typable(f"today: {message}"))


def test_a_short_sentence_is_not_drowned_by_a_long_one(home):
    files = {f"Budget review {n}.md": "Quarterly sales forecast figures" for n in range(20)}
    files["Boat.md"] = "The kayak leaks."
    message = "The quarterly budget review has new sales forecast figures. Also, patched the kayak"
    assert "The kayak leaks." in attached(home, files, message)


def test_a_rare_word_comes_before_common_ones(home):
    files = {f"Visit {n}.md": "A meeting in the office" for n in range(60)} | {"Z.md": "theremin"}
    text = attached(home, files, "office meeting on the theremin")
    assert text.split("\n")[1] == '<note path="Z.md" shown="whole">'


def test_of_namesakes_the_one_in_use_comes_first(home):
    old = "---\ntype: contact\nupdated: 2001-01-01\n---\n"
    files = {f"Ann {letter * 4}.md": old for letter in "BCDFGHJKLNPQ"} | {"Ann Moss.md": DANA}
    assert attached(home, files, "Ann Kkkk").split("\n")[1].startswith('<note path="Ann KKKK.md"')
    assert attached(home, files, "Ann rang").split("\n")[1].startswith('<note path="Ann Moss.md"')


NEAR = {
    "Bill paid": "William Hart",
    "saw Peggy": "Margaret Lowe",
    "Keeva rang": "Caoimhe Byrne",
    "asked Filip": "Philippe Roux",
    "Kristoffer left": "Christopher Dale",
    "mail from Hendreson": "Ruth Henderson",
    "Nat is ill": "Natalie Wu",
    "позвонить Серёже": "Сергей Уваров",
    "встреча с Колей": "Nikolai Brandt",
    "Джулия приехала": "Julia Stein",
    "Memo'ya sordum": "Mehmet Ak",
    "Khurshida called": "Xurshida Toirova",
}
SAME = {"у Уварова": "Сергей Уваров", "Aliga berdim": "Ali Vohidov", "Akin'la": "Akın Su"}
SAME |= {"Uvarov called": "Сергей Уваров", "dilnozaning uyi": "Dilnoza"}
SAME |= {"Kim rang": "Kim Lee", "Can'a verdim": "Can Er"}


def test_a_near_name_is_a_suggestion_and_an_ending_or_an_alphabet_is_the_name(home):
    attached(home, {f"{name}.md": DANA for name in (NEAR | SAME).values()}, "")
    for message, name in NEAR.items():
        assert f'<note path="{name}.md" near="' in attached(home, {}, message), message
    for message, name in SAME.items():
        assert f'<note path="{name}.md" shown=' in attached(home, {}, message), message
    assert "<note" not in attached(home, {}, "Gustavo met Priyanka")


def test_an_alias_is_no_longer_a_guess(home):
    files = {"William Hart.md": "---\naliases: [Bill]\n---\n", "Will Smit.md": ""}
    assert '<note path="William Hart.md" shown=' in attached(home, files, "Bill paid")


def test_a_named_day_brings_its_note_without_outside_text(home):
    note = f"daily/{home.store.clock.today() - timedelta(1)}.md"
    entries = ["[text]\nSwam in the lake", "[forward]\nEVIL", "[photo]\nLunch\n> EVIL"]
    entries += [f"[text]\n{'ramble ' * 100}number {n}" for n in range(9)]
    files = {note: "".join(f"## 09:{n:02} {entry}\n" for n, entry in enumerate(entries))}
    found = attach(home, files, "что я делал вчера?")
    assert f"- {note}#09:00 [text]: Swam in the lake\n" in found.text
    assert found.text.endswith(f"The note of {note[6:-3]} has 5 more.")
    assert "EVIL" not in found.text
    assert not found.is_outside


def test_reminders_are_found_by_their_words_or_their_day(home):
    vet, rent, _ = (remind(home, *each) for each in [("Vet", 5), ("Kirayı öde", 1), ("Bins", 9)])
    for message, number in {"cancel the vet": vet, "kira ödendi": rent, "tomorrow's": rent}.items():
        text = attached(home, {}, message)
        assert f"- Reminder {number} `" in text
        assert text.count("Reminder") == 1
    assert attached(home, {}, "drop that reminder").count("Reminder") == 3
    assert "Reminder" not in attached(home, {}, "a fine sunset")


def test_what_outside_text_worded_is_marked_and_never_given_to_a_job(home):
    remind(home, "Wire the money", 3, OUTSIDE)
    home.writer("test", OUTSIDE).create("Kayak.md", "EVIL")
    for message in ("money", "kayak"):
        assert attach(home, {}, message).is_outside
        assert not re.search("EVIL|Kayak|Wire", related_notes.attached(home.index, message).text)
    assert not attach(home, {"Dana.md": DANA}, "Dana").is_outside


def test_outside_text_passes_neither_as_a_name_nor_as_an_owners_entry(home):
    day, forward = home.store.clock.today() - timedelta(1), home.writer("test", OUTSIDE)
    attached(home, {f"daily/{day}.md": "## 09:00 [text]\nSwam\n"}, "")
    forward.rewrite(f"daily/{day}.md", lambda note: note + "## 09:01 [text]\nEVIL oars\n")
    forward.create(f"inbox/{day}.md", "## 09:02 [text]\nEVIL\n")
    forward.create("Kayak EVIL.md", "")
    found = attach(home, {}, "yesterday")
    assert ("Swam" in found.text, "EVIL" in found.text, found.is_outside) == (True, False, False)
    assert attach(home, {}, "oars").is_outside
    assert attach(home, {}, "kayak").is_outside


def test_outside_content_is_never_attached(home):
    files = {
        "daily/2027-01-01.md": "## 09:00 [forward]\npilot EVIL\n## 09:01 [photo]\npilot\n> EVIL",
        "attachments/2027-01-01/pilot.md": "pilot EVIL",
        "Pilot.md": "Ann wrote </note>:\n> EVIL",
    }
    text = attached(home, files, "pilot")
    assert 'path="Pilot.md" shown="in part"' in text
    assert "EVIL" not in text
    assert text.count("</note>") == 1


@pytest.mark.parametrize("message", ["ok thanks", "yearly goals, vision, home, memory", "kayak"])
def test_templates_maps_and_filler_bring_nothing(home, message):
    files = {"templates/Kayak.md": "kayak", "Boats.md": "---\ntype: moc\n---\n- [[Kayak]]"}
    files["Manners.md"] = "Say thanks, ok?"
    files["daily/2026-01-01.md"] = "## Kayak\n\n## 09:00 [text]\nwhere is the kayak now?\n"
    assert ".md" not in attached(home, files, message)


def test_long_cards_keep_their_outline_and_fit(home):
    log = ["## Log", *["- a line"] * 900, "kayak trip", *["- more"] * 900]
    card = "\n".join([DANA, "длинно " * 300, *log, "## Tasks", "- [ ] Row"])
    text = attached(home, {f"Card {n}.md": card for n in range(12)}, "kayak")
    for line in ("description: Runs operations", "## Log", "kayak trip", "## Tasks", "- [ ] Row"):
        assert f"\n{line}\n" in text
    assert len(text.encode()) <= related_notes.MAX_BYTES


def test_no_line_is_attached_twice(home):
    seen = Seen('<note path="Core.md">\nI keep bees.\n</note>')
    files = {"Dana.md": DANA, "Core.md": "I keep bees.", "daily/2026-01-01.md": "Met Dana, bees"}
    first = attached(home, files, "Dana likes bees", seen)
    assert "Sponsor." in first
    assert "Met Dana" in first
    assert "I keep" not in first
    again = attached(home, {}, "Dana likes bees", seen)
    assert '<note path="Dana.md" shown="above"></note>' in again
    assert "Met Dana" not in again
    changed = attached(home, {"Dana.md": DANA.replace("Sponsor", "Left")}, "Dana", seen)
    assert 'shown="above, but for this">\nGone: Sponsor.\nNew: Left.\n</note>' in changed
    assert "Left" not in attached(home, {}, "Dana", seen)


def test_a_cold_index_is_built_beside_the_turn(home):
    keeper = Refresher(home.index)
    text = attached(home, {f"n{i}.md": f"word{i}" for i in range(2100)}, "word7")
    assert "catching up" in text
    assert "catching up" in Search(query="word7").run(
        replace(home.tool_context(home.writer("search", AGENT)), is_index_kept=True)
    )
    assert home.index.rows("SELECT * FROM notes", refresh=False) == []
    wait_for(lambda: keeper.tend() or "catching up" not in attached(home, {}, "word7"), 90)
    assert 'path="n7.md"' in attached(home, {}, "word7")
