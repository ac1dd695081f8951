import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.vault.errors import InvalidFrontmatter
from brain.vault.markdown.frontmatter import properties, split, with_properties

NOTE = """---
# mine
title:   'Ёж'  # stays
description: >
  folded: with a colon
  and more

tags:
  - a
  - b
# about time
time: 12:30
empty:
---
Body

---
"""


def test_values_stay_the_text_that_they_are():
    note = "---\na: 12:30\nb: no\nc: 010\nd: 2027-01-02\ne: 5\nf: true\ng:\n---\n"
    assert list(properties(note).values()) == ["12:30", "no", "010", "2027-01-02", 5, True, None]


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({"tags": ["c"]}, "  - a\n  - b\n", "  - c\n"),
        ({"time": None}, "time: 12:30\n", ""),
        ({"empty": "[[Dana]]"}, "empty:\n", 'empty: "[[Dana]]"\n'),
        ({"due": "2027-07-01"}, "empty:\n", "empty:\ndue: 2027-07-01\n"),
        ({"title": "Ёж", "absent": None, "description": "folded: with a colon and more\n"}, "", ""),
    ],
)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_lines_meant_change(changes, old, new, start, newline):
    def saved(text):
        return start + text.replace("\n", newline)

    assert with_properties(saved(NOTE), changes) == saved(NOTE.replace(old, new))


ALIASES = "a0: &a0 x\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(60))


@pytest.mark.parametrize(
    "source",
    [
        *("a: b: c", "- a", "~", "created: {{date}}", "a: !!timestamp x", "a: !!int x"),
        *("a: " + "[" * 50_000, "a: " + "[b, " * 60 + "]" * 60, "a: &x\n- *x", ALIASES),
        "a: " + "b" * (2**16 - 5),
    ],
    ids=lambda source: source[:20],
)
def test_invalid_properties_are_never_rewritten(source):
    with pytest.raises(InvalidFrontmatter):
        with_properties(f"---\n{source}\n---\n", {"x": 1})


values = (
    st.text(max_size=30) | st.integers(-99, 99) | st.booleans() | st.sampled_from(["---", "1.5"])
)


@given(
    st.sampled_from([NOTE, "", "Body only", "---\n---\n"]),
    st.sampled_from(["title", "description", "tags", "time", "empty", "new"]),
    values | st.lists(values, max_size=3),
)
def test_any_value_reads_back_and_the_rest_is_untouched(note, name, value):
    changed = with_properties(note, {name: value})
    assert properties(changed) == properties(note) | {name: value}
    assert split(changed)[1] == split(note)[1]
    assert with_properties(changed, {name: value}) == changed


LINES = [
    *("a: 1", "b:", "b: |+", "a: &x é😀", "c: *x", "c: [1,", "  2]", "  - d", "- e", "  f: g", ""),
    *("# kept", "  # kept", "? a", ": 2", '"b": "x', ' y"', "c: !!bool x", "...", "{a: 1}", "~"),
    *("a: x\u2028", "\ufeffc: 1", "\t", "c: x\ry", "1: 2"),
]


@given(
    st.lists(st.sampled_from(LINES), max_size=6),
    st.dictionaries(st.sampled_from("abc1"), st.none() | values, min_size=1),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_properties_are_changed_as_asked_or_refused(lines, changes, newline):
    note = newline.join(["---", "# first", *lines, "z: last # too", "---", "Body"])
    try:
        changed = with_properties(note, changes)
    except InvalidFrontmatter:
        return
    wanted = properties(note) | changes
    assert properties(changed) == {n: v for n, v in wanted.items() if changes.get(n, 1) is not None}
    assert changed.startswith(f"---{newline}# first{newline}")
    assert changed.endswith(f"{newline}---{newline}Body")
    assert "z" not in wanted or f"z: last # too{newline}" in changed


@pytest.mark.parametrize(
    "text", ["0891234567", "08540", "12e45", "01067", "+49", "1E3", "0o17", "0x1F", "-.5", "09."]
)
def test_text_that_obsidian_would_read_as_a_number_is_quoted(text):
    quoted = f'---\na: "{text}"\nb:\n  - "{text}"\n---\n'
    for note in ("", f"---\na: {text}\nb: [{text}]\n---\n", quoted):
        assert with_properties(note, {"a": text, "b": [text]}) == quoted


def test_a_comment_outlives_the_value_beside_it():
    assert "title: Hedgehog  # stays\n" in with_properties(NOTE, {"title": "Hedgehog"})
    assert "title:  # stays\n  - a\n" in with_properties(NOTE, {"title": ["a"]})
