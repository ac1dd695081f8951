import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain.channels.discord import markup
from brain.channels.discord.direct import QUIET
from brain.channels.rendering import render, render_with_details
from brain.store.outbox import Button
from tests.fakes.discord import buttons_of, fault_in


def spelt(parts):
    return [text for part in parts for text in markup.contents(part)]


def contents(markdown):
    return spelt(render(markdown, markup.PLAIN_UNITS))


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("**bold _both_** ~~gone~~ `a*b`", "**bold *both*** ~~gone~~ `a*b`"),
        ("2\\*3\\*4 and snake_case, a || b", r"2\*3\*4 and snake\_case, a \|\| b"),
        ("Ask [[people/Dana|Dana]]", "Ask Dana"),
        ("@everyone <@12> <#3>", "@\u200beveryone \\<@12\\> \\<\\#3\\>"),
        ("See https://example.com/a_b_c.", "See <https://example.com/a_b_c>."),
        ("[a page](https://example.com/x)", "[a page](<https://example.com/x>)"),
        ("[https://a.example](https://b.example)", "<https://a.example> <https://b.example>"),
        ("3. three\n7. seven", "3\\. three\n7\\. seven"),
        ("> one\n> **two**\n\nout", "> one\n> **two**\n\nout"),
        ("```py\nx = '*'\n```", "```py\nx = '*'\n```"),
        ("````\n```\n@here\n````", "```\n`\u200b`\u200b`\n@here\n```"),
        ("`` a`b ``", "`` a`b ``"),
    ],
)
def test_markdown_shows_as_it_was_meant(markdown, shown):
    assert contents(markdown) == [shown]


def test_the_call_under_a_question_can_hide_nothing():
    parts = render_with_details("May I?", "ls ||; rm x||\n-# [a](https://b.example)", 1000)
    assert spelt(parts) == [
        "May I?\n> ls \\|\\|; rm x\\|\\|\n> \\-\\# \\[a\\](<https://b.example>)"
    ]


def test_code_that_is_cut_goes_on_as_code():
    parts = contents("```py\n" + "x = 1\n" * 700 + "```")
    assert len(parts) == 3
    assert all(re.fullmatch(r"```py\n(x = 1\n+)+```", part) for part in parts)


def test_a_link_stays_whole_in_a_part_that_its_marks_make_too_long():
    address = f"https://a.example/{'x' * 900}"
    parts = contents(f"[some words]({address}) " + "\\*" * 700)
    assert len(parts) == 2
    assert parts[0].startswith(f"[some words](<{address}>)")


PIECES = [*"*_`|<>[]#\\\n 😀", "**", "> ", "word", "слово", f"[w](https://a.example/{'x' * 900})"]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([1, 2, 9, 1200])), max_size=6))
def test_any_reply_fits_and_keeps_its_words(runs):
    markdown = "start " + "".join(piece * min(times, 9000 // len(piece)) for piece, times in runs)
    parts = contents(markdown)
    assert [fault_in(QUIET | {"content": part + " " * 100}) for part in parts] == [None] * len(
        parts
    )
    assert all("".join(parts).count(letter) >= markdown.count(letter) for letter in "wdлx😀")


@pytest.mark.parametrize(
    ("rows", "width", "messages"), [(2, 3, 1), (9, 1, 1), (1, 7, 1), (20, 2, 2)]
)
def test_no_button_is_left_out(rows, width, messages):
    buttons = [[Button(f"{y} {x} " + "😀" * 50, "same") for x in range(width)] for y in range(rows)]
    sent = [QUIET | {"content": "…", "components": each} for each in markup.keyboards(buttons)]
    assert [fault_in(message) for message in sent] == [None] * messages
    shown = [button for message in sent for button in buttons_of(message)]
    assert [b["label"][:5] for b in shown] == [b.label[:5] for row in buttons for b in row]
    assert {markup.command_of(button) for button in shown} == {"same"}
