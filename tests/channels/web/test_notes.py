"""How a note's text is shown."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.html import fromstring

from brain.channels.web.notes import spans
from brain.channels.web.notes.renderer import Renderer


def write(home, notes):
    for path, text in notes.items():
        (file := home.vault.root / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
    home.index.refresh()


def html(home, text):
    write(home, {"a/It.md": text})
    renderer = Renderer(home, home.i18n)
    body = renderer.body("a/It.md", spans.body_of(renderer.text("a/It.md")))
    return str(renderer.properties("a/It.md") + body)


SHOWN = {
    "[[Re: plan]]": '<a href="/note/Re%3A%20plan.md">Re: plan</a>',
    "[[b_c_ *d*]]": '<a href="/search?q=b_c_+%2Ad%2A" class="missing">b_c_ *d*</a>',
    "[[Other#Two|this]]": '<a href="/note/Other.md?at=Two#n-two">this</a>',
    "[x](../Other.md)": '<a href="/note/Other.md">x</a>',
    "| a |\n|--:|\n| [[Other\\|o]] |": '<td align="right"><a href="/note/Other.md">o</a></td>',
    "![[Other#One]]": "<h2>One</h2>\n<p>First <span></span></p>\n</div>",
    "![[Other#^mark]]": "</a><p>First <span></span></p>\n</div>",
    "![[Other#Gone]]": ">Other › Gone</a>",
    "![[It]]": '<p><a href="/note/a/It.md">It</a></p>',
    "![[p.png|A cat|120]]": '<img src="/file/p.png" alt="A cat" loading="lazy" width="120">',
    "![](https://u@example.org/p.png)": ">🖼 · example.org</a>",
    "a ==b [[Other]]== %%c\n\nd%% `==e== [[f]] #g`": "</a></mark>  <code>==e== [[f]] #g</code>",
    "#a/b_c_ #1": '<a class="tag" href="/search?tag=a%2Fb_c_">#a/b_c_</a> #1',
    "one\r\ntwo": "one<br>\ntwo",
    "(https://a.example/x_(y)?z==1&w==2).": ">https://a.example/x_(y)?z==1&amp;w==2</a>).",
    "> [!bug]\n> Text": '<div class="callout bad">\n<p>⚠️ Bug</p>',
    "> [!x]+ *T*\n> > [!tip] In": '<details class="callout info" open>\n<summary>📝 <em>T</em>',
    "a[^n]\n\n[^n]: b": '<a href="#n-n">1</a>',
    "```dataview\nLIST\n```": "only Obsidian can show</summary><pre",
    "- [/] Half": 'aria-label="Half" aria-checked="false">/</button>Half',
    "---\nwith: ['[[Other]]', <b>]\n---": '<a href="/note/Other.md">Other</a>, &lt;b&gt;</dd>',
    "---\na: [<b>\n---\nText": "a: [&lt;b&gt;",
}


def test_what_obsidian_adds_is_shown_as_it_shows_it(home):
    other = "# One\nFirst ^mark\n\n# Two\nSecond"
    write(home, {"Other.md": other, "Re: plan.md": "", "p.png": ""})
    found = {text: html(home, text) for text in SHOWN}
    assert {text: shown for text, shown in found.items() if SHOWN[text] not in shown} == {}


PIECES = [
    *("<script>", "<style>", "<svg onload=a>", "<math>", "<form action=/press>", "<textarea>"),
    *("<button form=press name=command value=undo>", "<input data-line=1 value=''>", "</div>"),
    *("<div id=press class=places style=a>", "<img src=//h.example/a srcset=b>", "<a data-tag>"),
    *("<iframe src=https://h.example>", "<video poster=b><source src=/sign-in>", "<table>"),
    *("<a href=/devices>", "<a href='/\\h.example' data-embed>", "[a](javascript:b)", "<a href=#>"),
    *("[a](obsidian://new)", "![](%00)", "![[", "[[", "]]", "It", "#", "^a", "|", '"', "==", "%%"),
    *("> [!a]", "- [ ] ", "\n", "\n\n", "`", "$$", "\x00", "\x0c", "&#1;", "<code class=a>", " "),
    *("<span data-block=press>", "![[../../state/state.db]]", "![[.obsidian/app.json]]", "é"),
]
OURS = re.compile(r"/(note/|file/|search\?)|#n")


@settings(max_examples=250)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_gains_any_power(home, text):
    for element in fromstring(f"<div>{html(home, text)}</div>").iter():
        found = dict(element.attrib)
        assert element.tag not in ("script", "style", "svg", "form", "iframe", "input", "source")
        assert not [name for name in found if re.match("on|style|srcset|poster|data-", name)]
        assert found.get("src", "/file/").startswith("/file/")
        assert found.get("id", "n").split("-")[0] == "n"
        assert OURS.match(found.get("href", "#n")) or found["class"] == "away"
        assert not found.get("href", "").startswith(("javascript", "obsidian"))
        assert "form" not in found or found["value"].startswith(("task tick ", "task untick "))


def test_a_checkbox_in_an_embed_ticks_its_own_line_in_its_own_note(home, web):
    before = "\ufeff---\r\na: 1\r\n---\r\n%%\r\n- [ ] no\r\n%%\r\n# A\r\n- [ ] Go\r\n# B\r\n"
    write(home, {"List.md": f"{before}- [ ] Go\r\n"})
    (box,) = fromstring(html(home, "![[List#B]]")).iter("button")
    web.post("/press", data={"command": box.get("value")})
    assert (home.vault.root / "List.md").read_bytes().startswith(f"{before}- [x] Go".encode())


@pytest.mark.parametrize(
    "piece", ["word{} ", "- [ ] task{}\n", "[[note{}]] ", "## part{}\n\n```\na\n\nb\n```\n\n"]
)
def test_a_long_note_comes_whole_in_light_pages(home, web, piece):
    write(home, {"Long.md": "".join(map(piece.format, range(3500)))})
    url, seen, pages = "/note/Long.md", [], 0
    while url:
        page, pages = web.get(url), pages + 1
        assert len(page.content) < 95_000
        article = fromstring(page.text).find(".//article")
        seen += re.findall(r"[a-z]{4}(\d+)", article.find("div[@class='prose']").text_content())
        url = "".join(article.xpath(".//a[@rel='next']/@href"))
    assert (seen, pages > 1) == (list(map(str, range(3500))), True)
    if piece.startswith("##"):
        assert 'id="n-part3333"' in web.get("/note/Long.md?at=part3333").text
