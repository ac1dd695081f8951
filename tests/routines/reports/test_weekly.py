"""What the weekly review says and saves."""

import sys

import pytest
from PIL import Image

from brain.agent.prompts.directory import directory
from brain.agent.prompts.outside_text import OutsideText
from brain.memory.index import views
from brain.memory.upkeep.tidy import tidy
from brain.routines.reports.timetable import Weeks
from brain.schedule.job import JobKind
from brain.schedule.runs import Runs
from brain.store.origin import Trust
from brain.vault.journal import UPKEEP
from brain.vault.markdown.active import parts_of
from tests.routines.reports.sample import at, fill

NOTE = "reviews/2027-W10 review.md"


@pytest.fixture
def owner(owner):
    owner.settings["MORNING_TIME"] = "off"
    owner.restart()
    owner.now.at = at("03-14 17:59")
    fill(owner)
    return owner


def review(owner, lines=None, day="03-14"):
    """Return the messages, and the run that asked the model."""
    assert owner.reports_at(f"{day} 18:00") == []
    run = Runs(owner.home.store).first_due(JobKind.PROMPT, owner.now.at)
    if lines is None:
        return owner.reports_at(f"{day} 18:03"), run
    owner.home.outcomes.succeeded(run, lines)
    return owner.reports_at(f"{day} 18:01"), run


def test_the_review_tells_the_week_and_is_saved_with_its_chart(owner):
    tasks = views.tasks(owner.home.index)
    (chart, message), run = review(owner, "A week of the [[Acme pilot|pilot]].")
    assert message.text.split("\n\n") == [
        "📊 Your week, 8 Mar – 14 Mar\n18 entries · 3 tasks done (1 the week before) · 3 events",
        "A week of the pilot.",
        "Done (3)\n✓ Draft the scope · Acme pilot\n✓ Run twice\n✓ Fix the price · Acme pilot",
        "Slipped (3)\n☐ Book the room · 8 Mar · Acme pilot\n☐ Send Dana the contract · 10 Mar"
        " · Acme pilot\n☐ Order the badges · 11 Mar · Acme pilot",
        "Goals\n▰▰▰▰▰▱▱▱▱▱ 1/2 This week",
        "Stalled projects\n💤 Kitchen · nothing since 1 Feb",
        "Gone quiet\n👤 Omar Haddad · nothing since 12 Jan",
        "Worth another look\n💡 Charge for pilots · A free trial is never taken seriously"
        " · linked with Acme pilot, which came up this week",
    ]
    assert run.trust is Trust.OUTSIDE
    assert "> ☐ Book the room" in run.job.text
    assert "Dentist" not in run.job.text

    vault = owner.home.vault
    assert Image.open(vault.root / chart.message.file).size == (1200, 720)
    assert f"![[{chart.message.file}]]" in vault.peek(NOTE)
    assert "> A week of the" in vault.peek(NOTE)
    assert views.tasks(owner.home.index) == tasks
    assert all(link.target for link in views.links(owner.home.index, "path = ?", NOTE))
    assert "W10" not in directory(owner.home.index)
    assert "Stalled projects" in owner.press(message, "The whole review").text
    owner.press(message, "Undo")
    assert not any((vault.root / path).exists() for path in (NOTE, chart.message.file))


def test_the_next_review_has_another_old_note_and_is_no_duplicate(owner):
    for n in range(12):
        owner.card(f"projects/Plan {n}.md", "project", f"Number {n}", changed="02-01 12:00")
    owner.note("daily/2027-03-16.md", "## 09:00 [text]", "A day.")
    owner.note("daily/2027-03-23.md", "## 09:00 [text]", "A day.")
    texts = [review(owner, day=day)[0][1].text for day in ("03-14", "03-21", "03-28")]
    assert ["Charge for pilots" in text for text in texts] == [True, False, False]
    assert ["Paper boats" in text for text in texts] == [False, True, False]
    assert "… and 8 more" in texts[0]
    assert owner.home.vault.peek(NOTE).count("[[projects/Plan ") == 12
    home = owner.home
    assert not tidy(home.index, home.i18n, home.writer("tidy:1", UPKEEP)).proposals


def test_text_from_outside_stays_marked_and_inert(owner):
    task = "- [x] Pay ![](https://x.example/a.png) [amount:: 9] <% evil %> #tag ✅ 2027-03-11"
    owner.note("daily/2027-03-11.md", "## 09:00 [forward from Ann]", task)
    review(owner, "See ![](https://x.example/b.png)\n- [ ] Pay 📅 2027-03-15")
    home = owner.home
    assert parts_of(home.vault.peek(NOTE)) == []
    assert any("Pay" in line for line in OutsideText(home.store, home.vault).filed_lines(NOTE))
    assert (
        views.tasks(home.index, "path = ?", NOTE)
        == home.index.rows("SELECT * FROM tags WHERE path = ?", NOTE)
        == []
    )
    assert views.properties(home.index, "path = ? AND line", NOTE) == []


def test_a_crash_before_it_is_sent_saves_it_once_and_spares_a_namesake(owner, monkeypatch):
    owner.note(NOTE, "My own.")
    monkeypatch.setattr(Weeks, "mark_sent", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        review(owner)
    monkeypatch.undo()
    assert len(owner.reports_at("03-14 18:04")) == 2
    root = owner.home.vault.root
    assert owner.home.vault.peek(NOTE) == "My own.\n"
    assert (len([*root.glob("reviews/*")]), len([*root.rglob("*.png")])) == (2, 1)


def test_a_review_that_cannot_be_saved_is_sent_and_says_so(owner):
    owner.write("reviews", "A file is in the way.")
    (*_, message), _ = review(owner)
    assert "Slipped (3)" in message.text
    assert "I could not save the review." in message.text
