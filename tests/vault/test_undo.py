from hypothesis import given
from hypothesis import strategies as st

from brain.vault.journal import AGENT
from brain.vault.markdown.merge import merge
from brain.vault.undo import reverse


def undo(home, changeset):
    return reverse(home.writer(f"undo:{changeset}", AGENT), changeset)


@given(st.lists(st.integers(0, 12), min_size=1, max_size=6), st.data())
def test_any_one_added_line_can_be_taken_out_from_among_later_ones(places, data):
    versions = [[f"old {n}\n" for n in range(5)]]
    for number, place in enumerate(places):
        versions.append([*versions[-1][:place], f"new {number}\n", *versions[-1][place:]])
    undone = data.draw(st.integers(0, len(places) - 1))
    before, after, now = ("".join(versions[n]) for n in (undone, undone + 1, -1))
    assert merge(after, before, now) == now.replace(f"new {undone}\n", "")


def test_the_same_line_changed_twice_is_a_conflict():
    assert merge("a\nJuly\n", "a\nJune\n", "a\nAugust\n") is None


def test_undo_follows_a_note_that_was_moved_later(home):
    (home.vault.root / "a.md").write_text("one")
    home.writer("first", AGENT).rewrite("a.md", lambda note: note + "\ntwo\n")
    home.writer("second", AGENT).move("a.md", "b.md")
    assert undo(home, "first") == (["a.md"], [])
    assert (home.vault.root / "b.md").read_text() == "one"


def test_a_note_made_changed_and_moved_in_one_turn_goes_to_the_trash(home):
    writer = home.writer("turn", AGENT)
    writer.create("a.md", "one\n")
    writer.rewrite("a.md", str.upper)
    writer.move("a.md", "b.md")
    assert undo(home, "turn") == (["a.md"], [])
    assert (home.vault.root / ".trash/a.md").read_text() == "one\n"


def test_a_new_note_that_the_owner_built_on_stays(home):
    home.writer("turn", AGENT).create("a.md", "one\n")
    (home.vault.root / "a.md").write_text("one\nmine\n")
    assert undo(home, "turn") == ([], ["a.md"])
    assert (home.vault.root / "a.md").read_text() == "one\nmine\n"


def test_a_trashed_note_does_not_come_back_over_a_new_one(home):
    (home.vault.root / "a.md").write_text("old")
    home.writer("turn", AGENT).trash("a.md")
    (home.vault.root / "a.md").write_text("new")
    assert undo(home, "turn") == ([], ["a.md"])
    assert (home.vault.root / "a.md").read_text() == "new"


def test_a_second_undo_leaves_a_new_note_of_the_same_name_alone(home):
    home.writer("turn", AGENT).create("a.md", "same\n")
    undo(home, "turn")
    home.writer("later", AGENT).create("a.md", "same\n")
    assert undo(home, "turn") == ([], [])
    assert (home.vault.root / "a.md").exists()


def test_what_the_owner_sent_cannot_be_undone(home):
    home.writer("capture", AGENT).put_entries("d.md", {"entry:1": "\n## 09:00 [text]\nmine\n"})
    assert undo(home, "capture") == ([], [])
