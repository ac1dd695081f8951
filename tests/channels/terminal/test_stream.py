import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.channels.terminal import screen
from brain.channels.terminal.stream import Stream

BLOCKS = [
    "# Title\n",
    "Some **bold** words\nand 日本語.\n",
    "Setext\n---\n",
    "1. one\n\n2. two\n   - inner\n",
    "```python\nx = 1\n\ny = 2\n```\n",
    "| a | b |\n|---|---|\n| 1 | 2 |\n",
    "> quoted\r\n> on\r\n",
    "\x1b[2J\x00\n",
]


def lines(*parts):
    shown = re.sub(r"\x1b\[[\d;]*m", "", screen.ansi(*parts))
    return [line for line in shown.split("\n") if line.strip()]


@given(st.lists(st.sampled_from(BLOCKS), min_size=1, unique=True), st.integers(1, 4))
def test_a_streamed_reply_looks_like_a_whole_one(blocks, step):
    text, stream = "\n".join(blocks), Stream()
    pieces = re.findall(r".*\n", text)
    drafts = ("".join(pieces[:end]) for end in range(1, len(pieces), step))
    parts = [part for draft in drafts for part in stream.grow(draft)]
    assert lines(*parts, *stream.end(text)) == lines(screen.markdown(text))


def test_finished_blocks_are_printed_at_once_and_a_stop_keeps_the_rest():
    stream = Stream()
    assert lines(*stream.grow("One.\n\nTwo.\n")) == ["One."]
    assert lines(*stream.end("Stopped.")) == ["Two.", "Stopped."]


@pytest.mark.parametrize("columns", ["20", "100"])
def test_a_table_loses_no_letter(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    table = f"| a | b |\n|-|-|\n| {'x' * 30} | {'y' * 30} |"
    shown = "".join(lines(screen.markdown(table)))
    assert (shown.count("x"), shown.count("y")) == (30, 30)
