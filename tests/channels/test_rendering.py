import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.channels.capabilities import CAPABILITIES, ChannelName
from brain.channels.pace import Pace
from brain.channels.rendering import render
from brain.text import code_block
from tests.fakes.telegram import fault_in


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    "text",
    [
        *("List<int> and <b>this</b>", "<div>\nblock\n</div>", "<!-- note -->", "a < b > c"),
        *("[[1, 2], [3]]", "[[ ]]", "[x]: y", "a || b || c"),
        *("$5 or $x$", "[note](projects/a.md)", "[open](obsidian://open?vault=v)"),
        *("[](https://a.test)", '[a](https://a.test "title")', "<http://localhost>", "```so"),
    ],
)
def test_text_that_looks_like_markup_survives(text):
    assert render(text) == [(text, [])]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[[Dana Reyes|Dana]] and [[a_b_c#Log]]", "Dana and a_b_c › Log"),
        ("![[attachments/photo.png|300]] [[people/Ann.md#^a1]]", "photo.png Ann"),
        ("[[#Plan]] [[a\\|*b*]]", "Plan *b*"),
        ("[x][[a|(https://a.test)]]", "[x](https://a.test)"),
    ],
)
def test_a_wikilink_shows_its_words_as_text(text, shown):
    assert render(text) == [(shown, [])]


def test_code_keeps_its_wikilinks():
    assert render("`[[a|b]]`")[0].text == "[[a|b]]"


def test_a_plain_link_keeps_its_address():
    assert render("<https://a.test/?$top=1>")[0].entities[0]["url"] == "https://a.test/?$top=1"


def test_entities_count_in_utf16():
    (part,) = render("😀 **bold** [site](https://example.org) `<b>`")
    assert part.text == "😀 bold site <b>"
    spans = [(e["type"], e["offset"], e["length"]) for e in part.entities]
    assert spans == [("bold", 3, 4), ("text_link", 8, 4), ("code", 13, 3)]


def test_a_table_is_lined_up_and_shows_its_wikilinks_words():
    (part,) = render("| Who | When |\n|---|---|\n| [[Dana Reyes|Dana]] | July |")
    head, _, row = part.text.splitlines()
    assert (row, head.rindex("|")) == ("Dana | July", row.rindex("|"))
    assert part.entities[0]["type"] == "pre"


def test_a_table_keeps_its_links_and_the_cells_that_have_no_column():
    (part,) = render("| a | b |\n|---|---|\n| [c](https://c.test) | `d | e` |")
    assert part.text.splitlines()[-1] == "[c](https://c.test) | d | e"


@pytest.mark.parametrize(
    ("text", "shown"), [("3. a\n7. b\n8. c", "3. a\n7. b\n8. c"), ("1. a\n1. b", "1. a\n2. b")]
)
def test_a_list_keeps_numbers_that_mean_something(text, shown):
    assert render(text)[0].text.strip() == shown


def test_a_long_paragraph_is_cut_between_sentences():
    assert {part.text.strip()[-1] for part in render("One more sentence. " * 500)} == {"."}


def test_many_entities_are_spread_over_messages():
    parts = render("**b** " * 500)
    assert max(len(part.entities) for part in parts) <= 100
    assert sum(part.text.count("b") for part in parts) == 500
    assert sum(entity["length"] for part in parts for entity in part.entities) == 500


words = st.sampled_from(["слово", "😀", "<T>", "a&b", "[L|l]", "$1", "x" * 5000, "\n", "\n\n"])
blocks = st.tuples(
    st.sampled_from(["{}", "> w {}", "```\n{}\n```"]),
    st.builds(
        lambda some, times: " ".join(some * times), st.lists(words, max_size=6), st.integers(1, 60)
    ),
)


@given(st.lists(blocks, max_size=4))
def test_splitting_loses_no_character_and_every_part_fits(pieces):
    parts = render("\n\n".join(form.format(text) for form, text in pieces))
    expected = "".join("w" * ("w" in form) + text for form, text in pieces)
    if expected.strip():
        assert "".join("".join(part.text for part in parts).split()) == "".join(expected.split())
    for text, entities in parts:
        assert 0 < units(text.strip()) <= units(text) <= 4096
        assert all(entity["offset"] + entity["length"] <= units(text) for entity in entities)


@given(st.text("`<>&*_[]()\\|$!~ a\n", min_size=1).filter(str.strip))
def test_a_code_block_shows_exactly_its_text(text):
    (part,) = render(code_block(text))
    assert part.text.strip() == text.strip()


MARKUP = [
    *("\n", "\n\n", " ", "    ", "- ", "1. ", "> ", "# ", "*", "**", "_", "~", "~~", "`", "```"),
    *("[", "]", "[[", "]]", "](", "]:", "(", ")", "https://a.test/", "<", ">", "<!--", "!", "$"),
    *("|", "||", "\n|-|-|\n", '"', "- [ ] ", "---", "😀", "{}", "{}", "{}", "{}"),
    *("[{}](https://a.test/{})", "\n| {} | {} |", "\n7. "),
]


@given(st.lists(st.sampled_from(MARKUP), max_size=25), st.sampled_from([1, 1, 1, 200]))
def test_whatever_the_markup_every_word_arrives_and_telegram_takes_every_part(pieces, times):
    words = [f"w{number}w" for number in range("".join(pieces).count("{}") * times)]
    parts = render(("".join(pieces) * times).format(*words))
    arrived = "".join(part.text for part in parts) + str([part.entities for part in parts])
    assert set(words) <= set(re.findall(r"w\d+w", arrived))
    for part in parts:
        assert fault_in(part._asdict()) is None
        assert fault_in({"text": part.unformatted()}) is None


def test_hidden_characters_in_a_code_block_are_spelt_out():
    assert render(code_block("rm \u202etxt\r"))[0].text == "rm \\u202etxt\\r"


def test_a_chat_gets_a_short_burst_and_then_one_message_a_second():
    pace, times = Pace(CAPABILITIES[ChannelName.TELEGRAM]), [100.0]
    for _ in range(5):
        pace.sent(times[-1])
        times.append(max(times[-1], pace.next_send))
    assert times == [100, 100, 100, 101, 102, 103]
    pace.pause(until=200)
    pace.heard()
    assert pace.next_send == 200
