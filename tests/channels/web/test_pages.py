"""The pages, with nothing running: their languages, their paging, and bad input."""

import re
import shutil

import pytest
from lxml.html import fromstring

from brain.vault.journal import AGENT, owner

PAGES = "/ /timeline /search /people /projects /deals /graph /reminders /changes /proposals"
PAGES = [*PAGES.split(), "/health", "/status"]


def follow(web, url, wanted, onwards="//a[@rel='next']/@href"):
    """Collect what each page of a list shows."""
    found = []
    while url:
        page = fromstring(web.get(url).raise_for_status().text)
        found += [each.text_content() for each in page.xpath(wanted)]
        url = "".join(page.xpath(onwards))
    return found


@pytest.mark.parametrize("language", ["en", "ru", "tr", "uz"])
def test_a_new_vault_has_every_page_in_each_language(home, web, language):
    home.i18n.follow(language)
    for url in [*PAGES, "/note/MEMORY.md", "/history/MEMORY.md"]:
        page = fromstring(web.get(url).raise_for_status().text)
        assert page.get("lang") == language
        assert ("Timeline" in page.text_content()) is (language == "en")
    assert "type: crm" in web.get("/deals").text


def test_odd_parameters_never_fail(web):
    names = "skip late from page sort status q since around at day".split()  # noqa: SIM905
    for url in [*PAGES, "/note/MEMORY.md", "/history/MEMORY.md", "/changes/starter"]:
        for value in ("-1", "999999999", '"><b>\0', "9999-12-31"):
            for count in (7, 11):
                page = web.get(url, params=dict.fromkeys(names[:count], value))
                assert page.status_code in (200, 400, 404)
                assert '"><b>\0' not in page.text


def test_no_page_shows_a_hidden_file_or_one_outside(home, web, tmp_path):
    (tmp_path / "far.md").write_text("secret")
    (home.vault.root / "Near.md").symlink_to(tmp_path / "far.md")
    writer = home.writer("turn:1", owner(), may_configure=True)
    writer.create(".claude/skills/a/SKILL.md", "secret")
    writer.create("Embeds.md", "![[Near]] ![[../far]] ![[.claude/skills/a/SKILL]]")
    for path in ("Near.md", "..%2Ffar.md", ".claude/skills/a/SKILL.md", "SKILL", "Embeds.md"):
        for url in ("/note/", "/history/", "/graph?around=", "/changes?"):
            assert "secret" not in web.get(url + path).text


def test_a_note_is_found_by_its_name_or_its_old_path(home, web):
    writer = home.writer("turn:1", AGENT)
    writer.create("a/50% 1.md", "Text")
    writer.move("a/50% 1.md", "b/Half.md")
    for url in ("/note/half", "/note/a/50%25%201.md"):
        assert web.get(url).url.path == "/note/b/Half.md"
    assert len(follow(web, "/history/b/Half.md", "//article")) == 2
    missing = web.get("/note/Nowhere.md")
    assert (missing.status_code, "/search?q=Nowhere" in missing.text) == (404, True)


def test_long_lists_are_whole_over_their_pages(home, web):
    names, root = [f"Card {number:03}" for number in range(120)], home.vault.root
    for name in names:
        text = f"---\ntype: contact\n---\n[[MEMORY]] quince\n- [ ] {name} 📅 2020-01-01\n"
        (root / f"{name}.md").write_text(text)
    entries = (f"## {n // 60:02}:{n % 60:02} [text]\n{name}\n" for n, name in enumerate(names))
    (root / "daily").mkdir(exist_ok=True)
    (root / "daily/2020-01-01.md").write_text("".join(entries))
    assert follow(web, "/people?sort=name", "//tbody//th/a") == names
    assert follow(web, "/timeline", "//article/div") == names[::-1]
    assert follow(web, "/", "//ul/li/div/a") == names
    assert sorted(follow(web, "/search?q=quince", "//ol//b")) == names
    assert set(follow(web, "/note/MEMORY.md", "//ul[@class='links card']//b")) >= set(names)
    (root / "Card 000.md").unlink()
    assert follow(web, "/people?sort=name", "//tbody//th/a") == names[1:]


def test_a_long_diff_goes_on_to_its_end(home, web):
    lines = [f"line {number}" for number in range(250)]
    home.writer("turn:1", AGENT).create("Long.md", "\n".join(lines))
    assert follow(web, "/changes", "//ins", "//p[@class='rest']/a/@href") == lines


def test_a_change_far_into_a_long_line_is_marked(home, web):
    home.writer("turn:1", AGENT).create("Long.md", "word " * 500 + "old")
    home.writer("turn:2", AGENT).rewrite("Long.md", lambda text: text.replace("old", "new"))
    assert follow(web, "/changes/turn:2", "//mark") == ["old", "new"]


def test_the_status_says_when_the_vault_is_away(home, web):
    web.get("/")
    shutil.rmtree(home.vault.root)
    assert "Waiting for the vault" in web.get("/status").raise_for_status().text
    assert [url for url in PAGES if not re.match("[24]", str(web.get(url).status_code))] == []
