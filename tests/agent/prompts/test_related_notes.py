import random
from dataclasses import replace

from brain.agent.prompts import related_notes
from brain.agent.tools.search import Search
from brain.memory.index.refresher import Refresher
from brain.vault.journal import AGENT
from tests.fakes.server import wait_for

HEADER = "[Sat 2027-01-02 09:14 voice] "
DANA = "---\ntype: contact\ndescription: Runs operations\n---\nSponsor."


def attached(home, files, message, luck=1):
    for path, text in files.items():
        (home.vault.root / path).parent.mkdir(parents=True, exist_ok=True)
        (home.vault.root / path).write_text(text)
    return related_notes.attached(home.index, HEADER + message, chance=random.Random(luck))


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


def test_long_cards_keep_their_outline_and_fit(home):
    card = f"{DANA}\n{'filler ' * 300}\n## Log\nkayak trip\n## Tasks\nnone"
    text = attached(home, {f"Card {n}.md": card for n in range(12)}, "kayak")
    assert "kayak trip\n…\nHeadings: Log; Tasks" in text
    assert len(text) <= related_notes.MAX_CHARS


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


def test_an_archived_card_comes_up_at_most_once_a_day(home):
    files = {"Dana.md": DANA, "Old.md": "---\ndescription: Salt mines\ncreated: 2001-01-01\n---\n"}
    texts = [attached(home, files, "Dana", luck) for luck in range(60)]
    assert sum("- Old.md: Salt mines" in text for text in texts) == 1
