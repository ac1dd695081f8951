"""Snippets as their owner reads them."""

import random

import pytest

from brain.memory.search.plain_text import plain_text
from brain.memory.search.search import search

CARD = (
    "---\ntype: contact\ntags: [supplier]\nphone: 555 0101\ncover: https://x.test/a.jpg\n"
    "imdbId: tt1\ndescription: Bakes rye\nworks: '[[Firms/Mill|the mill]]'\n---\n"
)


def hit(home, query):
    (found,) = search(home.index, query, plain=True).hits
    return found


@pytest.mark.parametrize(
    ("note", "query", "shown"),
    [
        (
            f"{CARD}Met in May.",
            "rye",
            "Bakes rye · phone: 555 0101 · works: the mill · Met in May.",
        ),
        (CARD, "supplier", "Bakes rye · tags: supplier · phone: 555 0101 · works: the mill"),
        ("%% Do not\nedit %%\nrye <!-- old --> bread ^a1b2", "rye", "rye bread"),
        ("Bread. %% ask Dana %% %% other %%", "Dana", "Bread. ask Dana"),
        ("rye %% never closed", "rye", "rye never closed"),
        ("![badge](http://x.test/rye.svg) [**rye**](http://x.test/a_(b))", "rye", "rye"),
        ("See [the shop](http://rye.test)", "rye", "See the shop http://rye.test"),
        ("- [ ] rye\n- [x] `oats`\n  * salt\n1. bake", "rye", "☐ rye · ☑ oats · salt · 1. bake"),
        ("| A | B |\n|---|:-:|\n| rye | [[x\\|y]] |", "rye", "A · B · rye · y"),
        ("Rye is\nwrapped <b>here</b>\n\n---\nend", "rye", "Rye is wrapped here · end"),
        ("rye [amount:: 12.40]\nMood:: calm", "rye", "rye amount: 12.40 · Mood: calm"),
        ("```dataview\nLIST\n```\nrye\n```py\nx = 1\n```", "rye", "rye · x = 1"),
        ("rye: -5 °C, <low>, 2 \\* 3, 50%", "rye", "rye: -5 °C, <low>, 2 * 3, 50%"),
    ],
)
def test_a_plain_snippet_is_the_text_as_it_reads(home, write, note, query, shown):
    write({"A.md": note})
    assert hit(home, query).snippet == shown


def test_a_quotation_is_still_known_and_the_agent_gets_the_markdown(home, write):
    own = "word " * 60
    write({"A.md": f"{CARD}%% a\nb %%\n{own}oats {own}\n> [!note] Sent\n> **spelt** flour"})
    assert hit(home, "spelt").snippet.endswith("word word · Sent · spelt flour")
    assert (hit(home, "spelt").quoted, hit(home, "oats").quoted) == (True, False)
    assert search(home.index, "rye").hits[0].snippet.startswith("description: Bakes rye · type:")


def test_any_markup_keeps_its_lines():
    marks = [
        "%%",
        "<!--",
        "-->",
        "![",
        "[",
        "]",
        "(",
        ")",
        "](",
        "[[",
        "]]",
        "<b",
        ">",
        "```",
        "```base",
        "|",
        "-",
        "#",
        ":",
        "·",
        "\\",
        "a",
        "rye",
    ]
    chance = random.Random(0)
    for _ in range(1000):
        text = "".join(chance.choices([*marks, " ", "\n", "\n", "\r"], k=20))
        shown = plain_text(text, {"rye"}, has_properties=chance.random() < 0.5)
        assert shown.count("\n") == text.count("\n")
