import re
from html.parser import HTMLParser

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.channels.telegram.entities import linked_urls, to_markdown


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
        ("a:b", [entity("bold", 0, 2)], "<strong>a:</strong>b"),
        ("ab", [entity("bold", 0, 2), entity("italic", 0, 2)], "***ab***"),
        ("wow!a", [entity("text_link", 4, 1, url="https://a.test")], "wow! [a](https://a.test)"),
        ("\\a", [entity("bold", 1, 1)], "\\\\**a**"),
        ("short", [entity("bold", 2, 99), entity("italic", 50, 2)], "sh**ort**"),
    ],
)
def test_markdown(text, entities, markdown):
    assert to_markdown(text, entities) == markdown


def test_links_are_found_after_emoji_and_behind_words():
    marks = [entity("url", 3, 14), entity("text_link", 18, 4, url="https://b.test")]
    assert linked_urls("😀 https://a.test here", marks) == ["https://a.test", "https://b.test"]


kinds = st.sampled_from(["bold", "italic", "code", "pre", "blockquote", "strikethrough", "url"])
any_entity = st.builds(entity, kinds, st.integers(0, 20), st.integers(0, 20))


@given(st.text("aя😀 \n", max_size=20), st.lists(any_entity, max_size=6))
def test_every_letter_survives_once_and_in_order(text, entities):
    assert re.sub(r"</?\w+>|[*`~>\s]", "", to_markdown(text, entities)) == re.sub(r"\s", "", text)


class Styles(HTMLParser):
    """Each letter of a page, with the tags around it."""

    def __init__(self, html):
        super().__init__()
        self.letters, self._open = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self._open += [tag] if tag in TAGS.values() else []

    def handle_endtag(self, tag):
        if tag in TAGS.values():
            self._open.remove(tag)

    def handle_data(self, text):
        self.letters += [(letter, set(self._open)) for letter in text if letter.isalpha()]


TAGS = {"bold": "strong", "italic": "em", "strikethrough": "del", "text_link": "a"}
places = st.tuples(st.integers(0, 12), st.integers(1, 12))


@given(st.text("aя🔥:«! \n", max_size=14), st.dictionaries(st.sampled_from(list(TAGS)), places))
def test_each_letter_reads_back_in_the_styles_that_it_was_sent_in(text, styles):
    def unit(index):
        return len(text[:index].encode("utf-16-le")) // 2

    entities = [
        entity(kind, unit(at), unit(at + length) - unit(at))
        | ({"url": "https://a.test"} if kind == "text_link" else {})
        for kind, (at, length) in styles.items()
    ]
    lines = "\n".join(f". {line}" for line in to_markdown(text, entities).split("\n"))
    html = pyromark.html(lines, options=pyromark.Options.ENABLE_STRIKETHROUGH)
    assert Styles(html).letters == [
        (letter, {TAGS[kind] for kind, (at, length) in styles.items() if at <= n < at + length})
        for n, letter in enumerate(text)
        if letter.isalpha()
    ]
