import re

import pytest
from hypothesis import given, settings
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


KANBAN = '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%'
TABLE = "| Day | Km |\n|---|--:|\n| Mon | 5 |"
# Each note holds what must be added between ‹ and ›.
SHAPES = [
    ("- b", "", "- a\n  - nested\n\n    more‹\n- b›\n"),
    ("- b", "", "- a\nwraps‹\n- b›\n"),
    ("- b\n  - c", "", "* a\n\t* tab‹\n* b\n  - c›\n"),
    ("- b\n  - c\n- d", "", "8. a‹\n9. b\n   - c\n10. d›\n"),
    ("1. b", "", "1) a‹\n2) b›\n"),
    ("1. b", "", "- a‹\n\n1. b›\n"),
    ("  - b", "", "- a‹\n  - b›\n"),
    ("- b", "", "  - a‹\n  - b›\n"),
    ("- c", "", "- a\n\n- b‹\n\n- c›\n"),
    ("- b", "Log", "## Log\n- a‹\n- b›\n\nA closing remark.\n\n## Next\n- z\n"),
    ("- [ ] b", "", "- [x] a‹\n- [ ] b›\n\nSee also\n\n- y\n\nBye.\n"),
    ("- b", "", "**Monday**\n- a\n\n**Tuesday**‹\n\n- b›\n"),
    ("- b", "", "- a\n\n## Notes\ntext‹\n\n- b›\n"),
    ("- [ ] b", "Tasks", "## Tasks\n- [ ] a‹\n- [ ] b›\n### Done\n- [x] z\n"),
    ("### Two", "Log", "## Log\nIntro\n### One\nz‹\n\n### Two›\n## Next\n"),
    ("- b", "Log", "## Log\n- a‹\n- b›\n\n---\n\n## Next\n"),
    ("- b", "Log", "## Log\n- a‹\n- b›\n---\n## Next\n"),
    ("text", "Log", "## Log\n- a‹\n\ntext\n›\n---\n## Next\n"),
    ("text", "Log", "## Log‹\n\ntext\n›\n***\n"),
    ("text", "", "Said.[^1]‹\n\ntext›\n\n[^1]: A source\n    in two lines\n[^2]: More\n"),
    ("- b", "", "- a[^1]‹\n- b›\n[^1]: A source\n"),
    ("text", "", "Said.[^1]‹\n\ntext›\n\n## Footnotes\n[^1]: A source\n"),
    ("text", "", "See [it][1].‹\n\ntext›\n\n[1]: https://example.com\n"),
    ("- b", "", "- a ^one‹\n- b›\n\n^list\n"),
    ("- b", "", "- a‹\n- b›\n^list\n"),
    ("text", "", "- a\n\n^list‹\n\ntext›\n"),
    ("- b", "", "- a‹\n- b›\n%% a comment %%\n<!-- another -->\n"),
    ("- b", "", "- a %% why\n## no heading %%‹\n- b›\n"),
    ("- b", "Log", "%%\n## Log\n%%\n## Log‹\n- b›\n"),
    ("- [ ] b", "Done", f"## Todo\n\n## Done\n\n- [ ] a‹\n- [ ] b›\n\n\n\n{KANBAN}"),
    ("- [ ] b", "Done", f"## Todo\n\n## Done‹\n- [ ] b›\n\n\n{KANBAN}"),
    ("- [ ] b", "", f"## Todo\n\n- [ ] a‹\n- [ ] b›\n\n***\n\n## Archive\n\n- [x] z\n\n{KANBAN}"),
    ("- [ ] b", "Later", f"## Todo\n\n- [ ] a‹\n\n## Later\n- [ ] b›\n\n{KANBAN}"),
    ("- b", "", "%% Begin Waypoint %%\n- [[a]]\n\n%% End Waypoint %%‹\n\n- b›\n"),
    ("text", "", "Said.‹\n\ntext›\n\n#tag #other\n"),
    ("text", "", "# Title\n#tag‹\n\ntext›\n"),
    ("text", "", "Said.‹\n\ntext›\n\n---\nUp: [[Home]] | [[Next]]\n"),
    ("text", "", "```\n- a\n---\n%%\n```‹\n\ntext›\n"),
    ("- b", "", "$$\n- a\n$$‹\n\n- b›\n"),
    ("- b", "", "- a\n  ```\n  code\n  ```‹\n- b›\n"),
    ("text", "", "Said.‹\n\ntext›\n\n```\nleft open\n"),
    ("text", "", "---\na: 1\n---\n‹\ntext\n\n›%% left open\n"),
    ("- [ ] b", "", "> [!todo] Today\n> - [ ] a‹\n> - [ ] b›\n"),
    ("> - b", "", "> [!note]\n> - a‹\n> - b›\n>\n> A remark.\n"),
    ("- [ ] b", "", "> [!note]\n> - a‹\n\n- [ ] b›\n"),
    ("- b", "", "> They wrote:\n> - a‹\n\n- b›\n"),
    ("| Tue | 7 |", "", f"{TABLE}‹\n| Tue | 7 |›\n^runs\n\nSo far.\n\n## Notes\n"),
    ("| Tue | 7 |", "", f"{TABLE}‹\n| Tue | 7 |›\n| **Total** | 5 |\n<!-- TBLFM: @>=sum -->\n"),
    ("| Tue | 7 |", "", f"{TABLE}‹\n| Tue | 7 |›\n\n| a | b | c |\n|-|-|-|\n"),
    ("| Tue | 7 |", "", "Day | Km\n--- | ---‹\n| Tue | 7 |›\n"),
    ("| Tue | 7 |", "", "> [!info]\n>\n> | Day | Km |\n> |-|-|‹\n> | Tue | 7 |›\n"),
    ("| [[A|b]] | 7 |", "", f"{TABLE}‹\n| [[A\\|b]] | 7 |›\n"),
    ("| Day | Km |\n|-|-|\n| Tue | 7 |", "", f"{TABLE}‹\n| Tue | 7 |›\n"),
    ("| a |\n|-|", "", f"{TABLE}‹\n\n| a |\n|-|›\n"),
    ("- b", "", f"{TABLE}‹\n\n- b›\n"),
    ("- b", "Café", "## ☕️ **Cafe\u0301**: ##\n- é😀‹\n- b›\n## Next\n"),
    ("- b", "#12 Bug", "## #12 Bug\n- a‹\n- b›\n"),
    ("- b", "", "text\r- a‹\n\n- b›\n"),
    ("\u00a0- b", "", "- a‹\n\n\u00a0- b›\n"),
    ("- b", "C", "## C++\n- a‹\n\n## C\n- b›\n"),
    ("- b", "Log", "Log\n===\n- a‹\n- b›\n\nNext\n===\n- z\n"),
]


@pytest.mark.parametrize(("text", "heading", "marked"), SHAPES)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_an_addition_keeps_the_structure(text, heading, marked, start, newline):
    before, added, after = re.split("[‹›]", start + marked.replace("\n", newline))
    assert append(before + after, text, heading) == before + added + after


@pytest.mark.parametrize(
    ("text", "reason"), [("| a | b | c |", "Day | Km"), ("```\nopen", "Close it"), ("\n", "Give")]
)
def test_an_addition_that_would_hide_text_is_refused(text, reason):
    with pytest.raises(VaultError, match=re.escape(reason)):
        append(f"{TABLE}\n\n---\n", text)


PIECES = [
    "# Log",
    "## Log",
    "## Next",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "```",
    "---\n",
    "- a",
    "1. a",
    "é",
]
PIECES += [
    "\ufeff",
    "    ",
    "\t",
    "%%",
    "> ",
    "> [!a]\n",
    "|a|\n|-|\n",
    "[^1]: a",
    "^id",
    "$$",
    "-",
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(["NEW", "- NEW", "| NEW |"]),
    st.sampled_from(["", "Log"]),
)
def test_append_changes_no_byte_that_was_there(note, text, heading):
    before, after = append(note, text, heading).split("NEW")
    cuts = range(len(note) + 1)
    assert any(before.startswith(note[:cut]) and after.endswith(note[cut:]) for cut in cuts)


def test_a_passage_is_found_whatever_the_line_endings():
    assert replace_passage("a\r\nb\r\nc", "a\nb", "x\ny") == "x\r\ny\r\nc"
    assert replace_passage("Zoe\u0308 came", "Zoë", "Ann") == "Ann came"


@pytest.mark.parametrize(("old", "reason"), [("", "Give"), ("z", "not in"), ("a a", "2 times")])
def test_a_passage_must_occur_once(old, reason):
    with pytest.raises(VaultError, match=reason):
        replace_passage("a a a", old, "x")
