import re
from datetime import UTC, datetime

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.vault.markdown.daily import DailyEntry, append, entries, format_entry, revise

NINE = datetime(2027, 1, 2, 9, tzinfo=UTC)
PIECES = ["## 09:00 [voice]", "\n", "\r", "```", "````", "~~~", "- ", "> ", "  ", "%%", "$$", "a"]
PIECES += ["<!--", "-->", "<pre>", "</pre>", "<script", "<?", "\ufeff", "\t", "---"]
awkward = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(awkward)
def test_no_text_starts_an_entry_or_swallows_the_next(text):
    note = format_entry(NINE, "text", text) + format_entry(NINE, "photo", "next")
    assert [entry.kind for entry in entries(note)] == ["text", "photo"]
    assert pyromark.html(note).endswith("<h2>09:00 [photo]</h2>\n<p>next</p>\n")


@given(awkward)
def test_a_text_gains_only_backslashes_and_a_closing_fence(text):
    written = format_entry(NINE, "text", text).split("\n", 2)[2].replace("\\", "")
    sent = re.sub(r"\r\n?", "\n", text).strip("\n")
    assert re.fullmatch(rf"{re.escape(sent)}\n(`+\n|~+\n)?", written)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("## 09:00 [voice]\nhi", "\\## 09:00 [voice]\nhi"),
        ("```py\nx", "```py\nx\n```"),
        ("- a\n  ```\nb", "- a\n  ```\nb"),
        ("100%% sure\n```\n%%time\n```", "100%\\% sure\n```\n%%time\n```"),
        ("a %%hidden%% b", "a %%hidden%% b"),
        ("$$\nx", "\\$$\nx"),
        ("$$\nx\n$$", "$$\nx\n$$"),
        ("it costs $$", "it costs $$"),
        ("see <!-- this", "see \\<!-- this"),
        ("<pre>\nx", "\\<pre>\nx"),
    ],
)
def test_text_is_changed_only_where_it_would_harm_the_note(text, written):
    assert entries(format_entry(NINE, "text", text)) == [DailyEntry("09:00", "text", written)]


@given(awkward, awkward, st.sampled_from(["\n", "\r\n"]))
def test_a_revision_changes_only_its_entry(old, new, newline):
    def note(text):
        parts = [("photo", "before"), ("text", text), ("voice", "after")]
        whole = "# Today\n" + "".join(format_entry(NINE, *part) for part in parts)
        return whole.replace("\n", newline)

    old, new = f"x{old}x", f"y{new}y"
    written = {"1": format_entry(NINE, "text", old)}
    assert revise(note(old), written, "1", format_entry(NINE, "text", new))[0] == note(new)


@given(st.lists(st.sampled_from(["ok", "ok\nmore", "[[A]]", "[[B]]"]), min_size=1), st.data())
def test_among_like_entries_of_one_minute_the_right_one_is_revised(texts, data):
    written = {str(n): format_entry(NINE, "text", text) for n, text in enumerate(texts)}
    key, new = data.draw(st.sampled_from(list(written))), format_entry(NINE, "text", "new")
    note, wanted = (
        "".join(w.values()).replace("[[A", "[[x/A") for w in (written, written | {key: new})
    )
    assert revise(note, written, key, new)[0] == wanted


@pytest.mark.parametrize(
    ("sent", "note"),
    [
        (["at 3"], ["at 3, bring the X-ray"]),
        (["ok", "ok"], ["ok!", "ok"]),
        (["ok", "ok\nmore"], ["ok\nmore"]),
        (["![[a.jpg]]", "![[b.jpg]]"], ["![[b.jpg]]"]),
    ],
)
def test_an_entry_that_the_owner_changed_or_removed_is_not_taken_for_another(sent, note):
    written = {str(n): format_entry(NINE, "text", text) for n, text in enumerate(sent)}
    note = "".join(format_entry(NINE, "text", text) for text in note)
    assert revise(note, written, "0", format_entry(NINE, "text", "new")) is None


@pytest.mark.parametrize(
    ("note", "closer"),
    [
        *[
            ("```py\nx", "```\n"),
            ("~~~~\n```", "~~~~\n"),
            ("<!-- x", "-->\n"),
            ("<pre>", "</pre>\n"),
        ],
        *[("a %% b", "%%\n"), ("$$\nx", "$$\n"), ("```\n%%\n```", ""), ("`%%`", ""), ("5 $$", "")],
    ],
)
def test_what_the_owner_left_open_is_closed_before_an_entry(note, closer):
    entry = format_entry(NINE, "text", "hi")
    assert append(note, entry) == f"{note}\n{closer}{entry}"
