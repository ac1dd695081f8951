import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.vault.markdown.frontmatter import properties
from brain.vault.markdown.links import links_in, retarget
from brain.vault.markdown.parse import prose
from brain.vault.resolver import Resolver


@pytest.mark.parametrize(
    ("note", "targets"),
    [
        (
            "[[A]] ![[b.png|100]] [[C#H|x]] [[D#^id]] [[#Here]] [[ E ]]",
            ["A", "b.png", "C", "D", "E"],
        ),
        ("| [[A\\|x]] | [[B#h\\|y]] |", ["A", "B"]),
        (
            '[x](A%20B.md) [y](<C D.md#h>) ![](e(1).png "t") [z](#h)',
            ["A B.md", "C D.md", "e(1).png"],
        ),
        ("[x](https://a.b/c.md) [y](mailto:a@b.c) [z](//a.b) [w](<https://a.b>)", []),
        ("é `[[A]]` [[B]]\n```\n[[C]]\n```\n\n    [[D]]\n\n- a\n    - [[E]]", ["B", "E"]),
        ("> ```\n> [[A]]\n> ```\n\n~~~\n[[B]]", []),
        ("<!-- [[A]] --> [[B]]\n\n%% [[C]] %% \\[[D]]", ["B", "C"]),
        ('---\nup: "[[A]]"\nlist: [[b]]\n---\n[[C]](aside)', ["A", "C"]),
        ("[[A|`code` label]]", ["A"]),
    ],
)
def test_links_are_found_outside_code(note, targets):
    assert [link.target for link in links_in(note)] == targets


@pytest.mark.parametrize(
    ("target", "source", "path"),
    [
        ("plan", "x.md", "Plan.md"),
        ("Plan", "a/x.md", "Plan.md"),
        ("./Plan", "a/x.md", "a/Plan.md"),
        ("../Plan.md", "a/b/x.md", "a/Plan.md"),
        ("../../Plan", "a/x.md", None),
        ("Log", "a/b/x.md", "a/b/Log.md"),
        ("Log", "x.md", "c/Log.md"),
        ("b/Log", "x.md", "a/b/Log.md"),
        ("/b/Log", "x.md", None),
        ("z/Log", "x.md", None),
        ("v1.2", "x.md", "v1.2.md"),
        ("pic", "x.md", None),
        ("Cafe\u0301", "x.md", "Café.md"),
    ],
)
def test_links_resolve_as_in_obsidian(target, source, path):
    files = ["Plan.md", "a/Plan.md", "a/b/Log.md", "c/Log.md", "v1.2.md", "pic.png", "Café.md"]
    assert Resolver(files).resolve(target, source) == path


@pytest.mark.parametrize(
    ("note", "changed"),
    [
        ("[[A]] [[A|x]] ![[A]] `[[A]]`", "[[B c|A]] [[B c|x]] ![[B c]] `[[A]]`"),
        ("[[A#H]] [x](A#h) [y](<A>)", "[[B c#H|A > H]] [x](B%20c#h) [y](<B c>)"),
        (
            "| [[A]] |\n|---|\n| [[A]] |\n\n[[A]]",
            "| [[B c\\|A]] |\n|---|\n| [[B c\\|A]] |\n\n[[B c|A]]",
        ),
        ("\ufeffa\r\n[[A]]\r\n", "\ufeffa\r\n[[B c|A]]\r\n"),
    ],
)
def test_a_changed_link_reads_as_before(note, changed):
    assert retarget(note, lambda link: "B c", keep_words=True) == changed


def test_an_apostrophe_does_not_break_the_properties():
    note = retarget("---\nup: '[[A]]'\n---\n", lambda link: "Dana's", keep_words=False)
    assert properties(note) == {"up": "[[Dana's]]"}
    assert [link.target for link in links_in(note)] == ["Dana's"]


@pytest.mark.parametrize(
    ("written", "changed"),
    [("[[Dana''s]]", "[[Bo's|Dana's]]"), ("[x](A)", "[x](Bo%27s)")],
)
def test_nor_does_one_in_a_label_or_a_markdown_link(written, changed):
    note = retarget(f"---\nup: '{written}'\n---\n", lambda link: "Bo's", keep_words=True)
    assert properties(note) == {"up": changed}


PIECES = [
    "[[",
    "]]",
    "[",
    "](",
    ")",
    "a",
    "é",
    "|",
    "#",
    "`",
    "```",
    "\n",
    "\r\n",
    " ",
    "    ",
    "\\",
]
WHOLE = ["[[a]]", "![[a#h|l]]", "[l](a#h)", "[l](<a>)", "\n|-|-|\n", "!", "> ", "<!--", "-->"]


@given(st.lists(st.sampled_from(WHOLE + PIECES[5:]), max_size=12).map("".join))
def test_retargeting_moves_every_link_and_can_be_taken_back(note):
    moved = retarget(note, lambda link: "B (c)", keep_words=False)
    assert [link.target for link in links_in(moved)] == ["B (c)"] * len(links_in(note))
    assert retarget(moved, lambda link: "a", keep_words=False) == note


@given(st.lists(st.sampled_from([*PIECES, "<!--", "-->", "---\n", "> "])).map("".join))
def test_any_text_keeps_its_offsets(note):
    assert len(prose(note)) == len(note)
    same = retarget(
        note, lambda link: note[link.start : link.end] if link.wiki else None, keep_words=False
    )
    assert same == note
