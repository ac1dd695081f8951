import re

from hypothesis import given
from hypothesis import strategies as st

from brain.agent.claude.keystrokes import arrived_whole, frames, typable


@given(st.lists(st.text() | st.sampled_from(["\x1b[201~", "\r", "\n" * 5, "x" * 900])).map("".join))
def test_nothing_escapes_its_frame_and_no_frame_is_long_enough_to_be_wrapped(text):
    pieces = re.findall(r"\x1b\[200~([^\x1b]*)\x1b\[201~", frames(text))
    assert "".join(f"\x1b[200~{piece}\x1b[201~" for piece in pieces) == frames(text)
    assert "".join(pieces) == typable(text) + " "
    assert all(len(piece) <= 400 and piece.count("\n") <= 2 for piece in pieces)
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "".join(pieces))


def test_a_prompt_that_was_cut_or_added_to_did_not_arrive_whole():
    assert arrived_whole("a\u200b b\tc", "a b    c")
    assert not arrived_whole("one two", "one tw")
    assert not arrived_whole("one two", "zero one two")
