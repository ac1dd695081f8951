import unicodedata

import pytest

from brain import commands
from brain.store.requests import Requests
from brain.vault.journal import AGENT
from tests.commands.chat import PHONE, Chat

LONG_PATH = "Проекты/Ремонт кухни и ванной комнаты/Смета от подрядчика на январь.md"


@pytest.fixture
def chat(home):
    chat = Chat(home)
    chat.write("people/Dana Reyes.md", "---\naliases: [DR, Дана]\n---\nWorks at [[Northwind]].")
    chat.write("companies/Northwind.md", "Ships tea.")
    return chat


@pytest.mark.parametrize(
    "name",
    [
        *("Dana Reyes", "dana reyes", "people/Dana Reyes.md", "PEOPLE/dana reyes", "dr", "дана"),
        *("reyes da", "[[Dana Reyes|Dana]]", "Dana Reyes#Log"),
    ],
)
def test_a_note_is_found_by_name_path_alias_or_words(chat, name):
    page = chat.say(f"/note {name}")
    assert page.text == "Dana Reyes\npeople\n\naliases: DR, Дана\n\nWorks at Northwind."
    assert chat.press(page, "Northwind").text.endswith("Ships tea.")


def test_several_and_none_are_said(chat):
    for year in range(2010, 2023):
        chat.write(f"{year}/Plan.md", f"The plan of {year}")
    several = chat.say("/note plan")
    assert several.text.startswith("Several notes fit plan:\n2010/Plan.md")
    assert several.text.endswith("… and 3 more. Give more of the name.")
    assert chat.press(several, "Plan · 2012").text.endswith("The plan of 2012")
    assert chat.say("/note 2022/plan").text.endswith("The plan of 2022")
    none = chat.say("/note tea")
    assert none.text == "No note is called tea."
    assert "Northwind" in chat.press(none, "Search").text
    assert "📄 Plan · 2022" in chat.say("/note").buttons


def test_words_that_were_meant_as_a_new_note_are_not_lost(chat, home):
    assert commands.parse("/note milk\nbread") is None
    keep = chat.say("/note buy milk").buttons["Save it as a message"]
    for key in ("a press", "and another"):
        commands.submit(home, key, PHONE, 6, f"/{keep}", is_press=True)
        commands.run_request(home, Requests(home.store).find(key))
    home.daily_writer.write()
    assert home.vault.peek(home.vault.daily_note(home.clock.today())).count("buy milk") == 1


def test_the_notes_that_link_here_are_a_tap_away_newest_first(chat):
    for day in range(10, 22):
        chat.write(f"daily/2026-03-{day}.md", f"- Called [[Dana Reyes|her]], [[Dana Reyes]] {day}")
    first = chat.press(chat.say("/note dana"), "Linked from (12)")
    assert "(12)\n\n2026-03-21\nCalled her, Dana Reyes 21\n\n2026-03-20" in first.text
    second = chat.press(first, "2 ›")
    assert second.text.endswith("Dana Reyes 10")
    assert chat.press(second, "Back").text.endswith("Works at Northwind.")


def test_nothing_hidden_or_outside_the_vault_opens(chat, home, tmp_path):
    (tmp_path / "secret.md").write_text("classified")
    chat.write(".trash/Old.md", "classified")
    (home.vault.root / "out.md").symlink_to(tmp_path / "secret.md")
    (home.vault.root / "in.md").symlink_to(home.vault.root / ".trash/Old.md")
    names = ["../secret.md", str(tmp_path / "secret.md"), ".trash/Old.md", "Old", "out.md", "in.md"]
    for name in [*names, "people/../.trash/Old.md", "a\0b", "x" * 300, "people", "#", "#00"]:
        for reply in (chat.say(f"/note {name}"), chat.say(f"/open 1 {name}", is_press=True)):
            assert "classified" not in reply.text
            assert not reply.message.file
            assert "did not work" not in reply.text


def test_what_obsidian_adds_reads_well(chat):
    chat.write("files/plan.png", b"\x89PNG")
    note = (
        '\ufeff---\nwith:\n  - "[[Dana Reyes|Dana]]"\n  - "*Ann*"\nempty:\nbooked: true\n'
        "cssclasses: wide\n---\n# Trip\n%% private\n\nnotes %%Go ==early==. ^a1\n"
        "<!-- hidden -->\n\n> [!warning]- Visa\n> Apply <u>now</u>.\n\n![[plan.png|300]]\n"
        "Ask [the firm](companies/Northwind.md), or `%%[[x]]%%`.\n\n```dataview\nLIST\n```\n"
    )
    chat.write("Trip.md", note.replace("\n", "\r\n"))
    page = chat.say("/note trip")
    assert page.text == (
        "Trip\n\nwith: Dana, *Ann*\nbooked: ☑\n\nGo early.\n\n⚠️ Visa\nApply now.\n\n🖼 plan.png\n"
        "Ask the firm, or %%[[x]]%%.\n\n📊 A live list, which only Obsidian can show"
    )
    assert list(page.buttons) == ["📄 Dana Reyes", "🖼 plan.png", "📄 Northwind"]
    assert chat.press(page, "plan.png").message.file == "files/plan.png"


@pytest.mark.parametrize(
    "link",
    [
        *("[your bank](https://evil.test/x)", "![your bank](https://evil.test/x)"),
        *("[your bank]%%x%%(https://evil.test/x)", "[your bank]<b>(https://evil.test/x)"),
        '[your bank](<https://evil.test/x> "title")',
    ],
)
def test_a_link_in_a_note_shows_its_host(chat, link):
    chat.write("Clip.md", link)
    assert chat.say("/note clip").text.endswith("your bank (evil.test)")


@pytest.mark.parametrize(
    ("head", "line", "foot"),
    [
        ("", "Paragraph w{}w is here.\n\n", ""),
        ("", "- w{0}w [[Note {0}]]\n", ""),
        ("", "w{}w and so on, ", ""),
        ("```py\n", "print('w{}w', a**b**c)\n", "```"),
        ("| Name | What |\n|---|---|\n", "| w{}w | some longer words that make it wide |\n", ""),
    ],
)
def test_pages_hold_every_word_once_and_each_is_one_message(chat, head, line, foot):
    for number in range(0, 400, 7):
        chat.write(f"Note {number}.md")
    chat.write(LONG_PATH, head + "".join(map(line.format, range(400))) + foot)
    pages = [chat.say("/note смета")]
    while "›" in "".join(pages[-1].buttons):
        pages.append(chat.press(pages[-1], "›"))
    whole = "\n".join(page.text for page in pages)
    assert [whole.count(f"w{number}w") for number in range(400)] == [1] * 400
    assert f"page 2 of {len(pages)}" in pages[1].text
    assert {(len(page.parts), page.message.replaces) for page in pages[1:]} == {(1, 5)}
    assert whole.count("**") == 400 * line.count("**")
    opened = [label for page in pages for label in page.buttons if "Note" in label]
    assert len(opened) == (58 if "[[" in line else 0)


@pytest.mark.parametrize(
    "path", [LONG_PATH, "a.md", "#1 fan.md", unicodedata.normalize("NFD", "Café " * 12 + "é.md")]
)
def test_a_receipts_button_follows_its_note_until_it_is_gone(chat, home, path):
    chat.write(path, "one\n")
    writer = home.writer("turn:1", AGENT)
    writer.rewrite(path, lambda text: text + "two\n")
    home.receipts.send(PHONE, "Done. See [[Northwind|them]] and [[Nobody]].", "turn:1")
    (receipt,) = chat.received()
    assert receipt.text.startswith("Done. See them and Nobody.")
    _, northwind, nobody, changed = receipt.buttons
    assert chat.press(receipt, northwind).text.endswith("Ships tea.")
    assert chat.press(receipt, nobody).text == "No note is called Nobody."
    assert chat.press(receipt, changed).text.endswith("one\ntwo")
    home.writer("turn:2", AGENT).move(path, "archive/Renamed.md")
    assert chat.press(receipt, changed).text.startswith("Renamed\narchive")
    home.writer("turn:3", AGENT).trash("archive/Renamed.md")
    assert "two" not in chat.press(receipt, changed).text


def test_a_namesake_is_offered_and_not_opened(chat, home):
    chat.write(LONG_PATH, "ours")
    home.receipts.send(PHONE, f"[[{LONG_PATH[:-3]}]]", "turn:1")
    (reply,) = chat.received()
    (home.vault.root / LONG_PATH).rename(home.vault.root / LONG_PATH.rpartition("/")[2])
    offer = chat.press(reply, "Смета")
    assert offer.text.startswith("That note has been moved or removed.")
    assert chat.press(offer, "Смета").text.endswith("ours")


def test_help_starts_with_the_everyday_commands(chat):
    start = chat.say("/start")
    assert "who are you?" in start.text
    everyday, *_, system = chat.say("/help").text.split("\n\n")[1:]
    assert everyday.startswith("Every day\n")
    assert "/note" in everyday
    assert "/doctor" in system


def test_each_status_of_a_task_is_drawn(chat):
    chat.write("Shop.md", "- [/] Bread\n- [-] Cake\n- [>] Tea\n\n```\n- [/] code\n```")
    lines = chat.say("/note Shop").text.splitlines()
    assert {"☐ in progress: Bread", "• ✖️ Cake", "☐ Tea", "- [/] code"} <= set(lines)
