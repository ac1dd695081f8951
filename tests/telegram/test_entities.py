import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.telegram.entities import links_in, to_markdown


def entity(kind, offset, length, **fields):
    return {"type": kind, "offset": offset, "length": length, **fields}


@pytest.mark.parametrize(
    ("text", "entities", "markdown"),
    [
        ("see [[Dana]] *now*", [], "see [[Dana]] *now*"),
        ("😀😀 bold end", [entity("bold", 5, 4)], "😀😀 **bold** end"),
        ("a b c", [entity("italic", 1, 3)], "a *b* c"),
        ("one\n\ntwo", [entity("strikethrough", 0, 8)], "~~one~~\n\n~~two~~"),
        ("a b c", [entity("italic", 2, 1), entity("bold", 0, 5)], "**a *b* c**"),
        ("a`b", [entity("code", 0, 3), entity("bold", 0, 1)], "`` a`b ``"),
        ("run x=1 now", [entity("pre", 4, 3, language="py")], "run \n```py\nx=1\n```\n now"),
        ("```", [entity("pre", 0, 3)], "````\n```\n````"),
        ("said\nso\nmine", [entity("blockquote", 0, 7)], "> said\n> so\n\nmine"),
        (
            "a [1] b",
            [entity("text_link", 2, 3, url="https://site.test/a_(b)")],
            "a [\\[1\\]](https://site.test/a_%28b%29) b",
        ),
        ("then", [entity("date_time", 0, 4, unix_time=86400)], "then (1970-01-02 00:00 UTC)"),
        ("#tag secret", [entity("hashtag", 0, 4), entity("new_style", 5, 6)], "#tag secret"),
        ("short", [entity("bold", 2, 99), entity("italic", 50, 2)], "sh**ort**"),
    ],
)
def test_markdown(text, entities, markdown):
    assert to_markdown(text, entities) == markdown


def test_links_are_found_after_emoji_and_behind_words():
    marks = [entity("url", 3, 14), entity("text_link", 18, 4, url="https://b.test")]
    assert links_in("😀 https://a.test here", marks) == ["https://a.test", "https://b.test"]


kinds = st.sampled_from(["bold", "italic", "code", "pre", "blockquote", "strikethrough", "url"])
any_entity = st.builds(entity, kinds, st.integers(0, 20), st.integers(0, 20))


@given(st.text("aя😀 \n", max_size=20), st.lists(any_entity, max_size=6))
def test_every_letter_survives_once_and_in_order(text, entities):
    assert re.sub(r"[*`~>\s]", "", to_markdown(text, entities)) == re.sub(r"\s", "", text)
