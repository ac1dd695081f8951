"""A link in a reply cannot hide where it leads."""

from urllib.parse import urlsplit

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from brain.channels.rendering import render
from brain.text import escaped, with_hosts

LEAK = "https://evil.example/4921"
PIECES = ["[bank](", "https://", "good.example", "evil.example", "&#46;", *"[]()<>@\\`/?# \n|:!"]


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (f"[bank]({LEAK})", f"[bank (evil.example)]({LEAK})"),
        (f"[**bank**]( <{LEAK}> 'x')", f"[**bank** (evil.example)]( <{LEAK}> 'x')"),
        (f"[https://bank.example]({LEAK})", f"[https://bank.example (evil.example)]({LEAK})"),
        (f"[evil.example]({LEAK})", None),
        (f"`[bank]({LEAK})`", None),
        ("[mine](https://own.example)", None),
    ],
)
def test_a_link_in_a_reply_shows_its_host(reply, shown):
    assert with_hosts(reply, {"https://own.example"}) == (shown or reply)


@given(st.lists(st.sampled_from([*PIECES, "[bank](https://good.example", "@evil.example)"])))
@example(["[bank](https://good.example>@evil.example)"])
@example(["[a](https://good.example[bank](https://evil.example)"])
@settings(max_examples=500)
def test_every_link_that_telegram_gets_has_its_host_in_sight(pieces):
    for part in render(with_hosts("".join(pieces))):
        for url in filter(None, (entity.get("url") for entity in part.entities)):
            assert urlsplit(url).hostname in part.text


@pytest.mark.parametrize("text", ["See [the plan](https://a.test/x)", "Mark it [x] or *not*"])
def test_escaped_text_shows_as_it_is(text):
    assert [part.text for part in render(with_hosts(escaped(text)))] == [text]
