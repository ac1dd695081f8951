from tests.capture import samples
from tests.fakes.model import tool
from tests.fakes.server import wait_for

CARD = "---\ntype: contact\ndescription: Keeps bees\ntags: [farm]\ncreated: 2001-01-01\n---\n"


def touched(brain, path):
    return brain.query("SELECT count FROM touches WHERE path = ?", path) == [(1,)]


def test_a_card_just_written_in_obsidian_is_updated_without_a_search(brain):
    brain.write("people/Ilse Voss.md", f"{CARD}Lives by the mill.")
    brain.model.on("Ilse sold", tool("append_note", path="people/Ilse Voss", text="Sold."), "Noted")
    brain.say("Ilse sold the hives")
    assert "Lives by the mill." in brain.model.wait_asked("Ilse sold").context
    assert brain.note("people/Ilse Voss.md").endswith("Sold.\n")
    assert touched(brain, "people/Ilse Voss.md")


def test_reading_and_citing_are_use_and_searching_is_not(brain):
    for name in ("Found", "Opened", "Cited"):
        brain.write(f"{name}.md", f"{CARD}quince")
    calls = [tool("search", query="quince"), tool("Read", file_path=str(brain.vault / "Opened.md"))]
    brain.model.on("which fruit", calls, "See [[cited|this]].")
    brain.say("which fruit")
    results = "\n".join(brain.model.wait_asked("which fruit", round=1).results)
    assert "- Found.md (whole; long unused): description: Keeps bees" in results
    wait_for(lambda: touched(brain, "Cited.md"), 60)
    assert touched(brain, "Opened.md")
    assert not touched(brain, "Found.md")


def test_search_counts_and_pages_and_never_finds_the_question(brain):
    for day in range(10, 22):
        brain.write(f"daily/2020-12-{day}.md", f"## 09:00 [text]\nrhubarb, {day} euros")
    calls = [tool("search", query="rhubrab"), tool("search", query="rhubrab", offset=10)]
    brain.model.on("much rhubrab", calls, "A lot.")
    brain.say("how much rhubrab")
    first, rest = brain.model.wait_asked("much rhubrab", round=1).results
    assert first.startswith("No note has “rhubrab”, so I searched for “rhubarb”.")
    assert "10 of 12 hits.\nNext: offset=10." in first
    assert "Hits 11 to 12 of 12." in rest
    assert "how much" not in first + rest


def test_a_file_in_the_vault_is_read_unasked_and_its_hit_sends_it(brain):
    content = samples.pdf("The parties", "No trombones")
    (brain.vault / "Lease.pdf").write_bytes(content)
    texts = brain.runtime / "texts.db"
    wait_for(lambda: texts.exists() and b"trombones" in texts.read_bytes(), 90)
    found = brain.say("/search trombone")
    assert found["text"] == "Lease.pdf › page 2\nNo trombones"
    brain.telegram.press(found, "📎 Lease.pdf")
    (sent,) = brain.telegram.wait(lambda: brain.telegram.calls["sendDocument"], 60)
    assert sent["document"][1] == content


def test_links_follow_a_move_and_undo_brings_them_back(brain):
    brain.write("Shed.md", "Tools.")
    brain.write("Plot.md", "Past the [[Shed]].")
    brain.model.on("rename the shed", tool("move_note", path="Shed", to="farm/Barn"), "Moved.")
    assert "Plot.md" in brain.say("rename the shed")["text"]
    assert brain.note("Plot.md") == "Past the [[Barn]]."
    brain.say("/undo")
    assert (brain.note("Plot.md"), brain.note("Shed.md")) == ("Past the [[Shed]].", "Tools.")


def test_search_and_graph_need_no_model(brain):
    brain.write("Medlar.md", "Pick *after* <frost> with [[Orchard|the ladder]]")
    brain.write("Orchard.md", "")
    asked = len(brain.model.asks)
    assert brain.say("/search frost")["text"] == "Medlar.md\nPick after <frost> with the ladder"
    assert brain.say("/search zzzz")["text"] == "Nothing found."
    assert brain.say("/graph nobody")["text"] == "No note is called nobody."
    brain.telegram.say("/graph orchard")
    (picture,) = brain.telegram.wait(lambda: brain.telegram.calls["sendPhoto"], 60)
    assert picture["caption"] == "Orchard.md: 1 linked note"
    assert picture["photo"][1][:4] == b"\x89PNG"
    assert len(brain.model.asks) == asked
