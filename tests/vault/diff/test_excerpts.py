import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.vault.authorship.protection import ProtectiveWriter
from brain.vault.diff.excerpts import cut
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT
from tests.vault.test_undo import refused, undo

LONG = "".join(f"Line {n} of the long note, ёж.\n" for n in range(20_000))
SHAPES = {
    "lines": LONG,
    "crlf": LONG.replace("\n", "\r\n"),
    "one line": LONG.replace("\n", " "),
    "repetitive": "the same\n" * 60_000,
}
splices = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3000), st.binary()), max_size=6)


@given(st.sampled_from(list(SHAPES)), splices)
def test_any_edit_is_restored_to_the_byte(shape, edits):
    before = after = SHAPES[shape][:40_000].encode()
    for place, length, text in edits:
        at = int(place * len(after))
        after = after[:at] + text + after[at + length :]
    old, _, excerpts = cut(before, after)
    assert (excerpts.restore(old, after) if excerpts else old) == before


@pytest.mark.parametrize("shape", SHAPES)
def test_the_journal_grows_with_the_edit_and_not_the_note(home, shape):
    (file := home.vault.root / "a.md").write_bytes(SHAPES[shape].encode())
    for n in range(5):
        writer = home.writer(f"turn:{n}", AGENT)
        writer.rewrite("a.md", lambda note: f"top\n{note[:300_000]}middle{note[300_000:]}\nend\n")
    assert home.store.value("SELECT sum(length(before) + length(after)) FROM journal") < 60_000
    for n in reversed(range(5)):
        assert undo(home, f"turn:{n}").undone == ["a.md"]
    assert file.read_bytes() == SHAPES[shape].encode()


@given(st.lists(st.integers(0, 300), min_size=1, max_size=4, unique=True), st.integers(0, 300))
def test_an_edit_of_a_long_note_is_undone_around_later_ones(home, places, typed):
    lines = LONG.splitlines(keepends=True)[:301]
    edited = [f"Changed {n}\n" if n in places else line for n, line in enumerate(lines)]
    (file := home.vault.root / "a.md").write_text("".join(lines))
    home.writer("turn", AGENT).rewrite("a.md", lambda _: "".join(edited))
    file.write_text("".join([*edited[:typed], "mine\n", *edited[typed:]]))
    assert undo(home, "turn").undone == ["a.md"]
    assert file.read_text() == "".join([*lines[:typed], "mine\n", *lines[typed:]])


def test_a_like_passage_elsewhere_is_never_changed_instead(home):
    done = "".join(f"- [x] item {n}\n" for n in range(30))
    rome = "## Rome\n" + done.replace("[x] item 15", "[ ] item 15")
    (file := home.vault.root / "a.md").write_text(f"## Oslo\n{done}{LONG[:9000]}\n{rome}")
    home.writer("turn", AGENT).rewrite("a.md", lambda note: note.replace("[ ]", "[x]"))
    file.write_text("item 15, twice".join(file.read_text().rsplit("item 15", 1)))
    assert refused(home, "turn")


def test_to_repeat_a_distant_line_does_not_make_it_the_agents(home):
    (home.vault.root / "a.md").write_text(f"My own words\n{LONG}")
    writer = ProtectiveWriter(home.vault, home.store, "job:1")
    writer.rewrite("a.md", lambda note: f"{note}My own words\n")
    with pytest.raises(VaultError, match="The owner wrote"):
        writer.rewrite("a.md", lambda note: note.replace("My own words\n", ""))
