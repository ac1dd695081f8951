import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.vault.errors import VaultError
from brain.vault.markdown.edits import append, replace_passage


@pytest.mark.parametrize(
    ("note", "heading", "expected"),
    [
        ("", "", "- b\n"),
        ("text", "", "text\n\n- b\n"),
        ("- a\r\n", "", "- a\r\n- b\r\n"),
        ("## Log\n- a\n\n## Next\n", "## log", "## Log\n- a\n- b\n\n## Next\n"),
        ("## Log\n### Sub\n- a\n# End", "Log", "## Log\n### Sub\n- a\n- b\n# End"),
        ("```\n## Log\n```\n", "Log", "```\n## Log\n```\n\n## Log\n- b\n"),
        ("---\n# Log\n---\n", "Log", "---\n# Log\n---\n\n## Log\n- b\n"),
    ],
)
def test_append(note, heading, expected):
    assert append(note, "- b", heading) == expected


PIECES = ["# Log", "## Log", "## Next", "\n", "\r\n", "```", "---\n", "- a", "é", "\ufeff", "    "]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["", "Log"]))
def test_append_changes_no_byte_that_was_there(note, heading):
    before, after = append(note, "NEW", heading).split("NEW")
    assert note.endswith(after) or not after.strip()
    assert before.startswith(note.removesuffix(after).rstrip("\r\n"))


def test_a_passage_is_found_whatever_the_line_endings():
    assert replace_passage("a\r\nb\r\nc", "a\nb", "x\ny") == "x\r\ny\r\nc"


@pytest.mark.parametrize(("old", "reason"), [("", "Give"), ("z", "not in"), ("a a", "2 times")])
def test_a_passage_must_occur_once(old, reason):
    with pytest.raises(VaultError, match=reason):
        replace_passage("a a a", old, "x")
