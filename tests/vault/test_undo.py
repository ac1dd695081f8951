import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.commands import undoing
from brain.memory.upkeep import relinking
from brain.memory.upkeep.tidy import tidy
from brain.schedule.job import Job
from brain.schedule.jobs import Jobs
from brain.schedule.timing import Timing
from brain.vault import disk
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT, UPKEEP
from brain.vault.markdown.merge import merge
from brain.vault.undo import Obstacle, reverse


def undo(home, changeset):
    return reverse(home.writer(f"undo:{changeset}", AGENT), changeset)


def files(home):
    root = home.vault.root
    return {str(f.relative_to(root)): f.read_bytes() for f in root.rglob("*") if f.is_file()}


def refused(home, changeset):
    """The obstacles, having checked that nothing changed."""
    before, outcome = files(home), undo(home, changeset)
    assert (files(home), outcome.undone) == (before, [])
    return outcome.obstacles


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
    assert undo(home, "first").undone == ["a.md"]
    assert (home.vault.root / "b.md").read_text() == "one"


def test_a_note_made_changed_and_moved_in_one_turn_goes_to_the_trash(home):
    writer = home.writer("turn", AGENT)
    writer.create("a.md", "one\n")
    writer.rewrite("a.md", str.upper)
    writer.move("a.md", "b.md")
    assert undo(home, "turn").undone == ["a.md"]
    assert (home.vault.root / ".trash/a.md").read_text() == "one\n"


def test_a_new_note_that_the_owner_built_on_stays(home):
    home.writer("turn", AGENT).create("a.md", "one\n")
    (home.vault.root / "a.md").write_text("one\nmine\n")
    assert refused(home, "turn") == {"a.md": Obstacle.CHANGED}
    assert (home.vault.root / "a.md").read_text() == "one\nmine\n"


def test_a_trashed_note_does_not_come_back_over_a_new_one(home):
    (home.vault.root / "a.md").write_text("old")
    home.writer("turn", AGENT).trash("a.md")
    (home.vault.root / "a.md").write_text("new")
    assert refused(home, "turn") == {"a.md": Obstacle.NAME_TAKEN}
    assert (home.vault.root / "a.md").read_text() == "new"


def test_a_second_undo_leaves_a_new_note_of_the_same_name_alone(home):
    home.writer("turn", AGENT).create("a.md", "same\n")
    undo(home, "turn")
    home.writer("later", AGENT).create("a.md", "same\n")
    assert undo(home, "turn") == ([], [], {})
    assert (home.vault.root / "a.md").exists()


def test_what_the_owner_sent_cannot_be_undone(home):
    home.writer("capture", AGENT).put_entries("d.md", {"entry:1": "\n## 09:00 [text]\nmine\n"})
    assert undo(home, "capture") == ([], [], {})


@pytest.fixture
def moved(home):
    """The vault, after a turn has moved Plan and mended the link to it."""
    root = home.vault.root
    (root / "Plan.md").write_text("# Plan\n\nMend the roof before the winter.\n")
    (root / "Index.md").write_text("See [[Plan]].\n")
    relinking.move(home.index, home.writer("turn:1", AGENT), "Plan.md", "Roof.md")
    return root


@pytest.mark.parametrize("name", ["Plan.md", "plan.md"])
def test_links_stay_when_the_move_cannot_be_undone(home, moved, name):
    (moved / name).write_text("Another plan\n")
    assert refused(home, "turn:1") == {"Plan.md": Obstacle.NAME_TAKEN}


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("", "Tiles\n"),
        ("more\n", "# Plan\n\nGo to Rome.\n"),
        ("", "# Plan\n\nMend the roof before May.\n"),
    ],
)
def test_a_note_that_took_the_name_of_the_moved_one_stays(home, moved, typed, other):
    (moved / "House.md").write_text((moved / "Roof.md").read_text() + typed)
    (moved / "Roof.md").write_text(other)
    assert refused(home, "turn:1") == {"Plan.md": Obstacle.REPLACED}


def test_a_moved_note_that_the_owner_has_edited_goes_back(home, moved):
    (moved / "Roof.md").write_text("# Plan\n\nMend the roof before the snow.\nCall Bob.\n")
    assert undo(home, "turn:1").undone == ["Index.md", "Plan.md"]
    assert (moved / "Plan.md").read_text().endswith("Call Bob.\n")


def test_a_removed_line_does_not_come_back_into_another_note(home):
    (file := home.vault.root / "a.md").write_text("apples\npears\n")
    home.writer("turn", AGENT).rewrite("a.md", lambda _: "apples\n")
    file.write_text("A poem\n")
    assert refused(home, "turn") == {"a.md": Obstacle.REPLACED}


def test_a_merge_stays_whole_once_the_trash_is_emptied(home):
    root, writer = home.vault.root, home.writer("merge:1", AGENT)
    (root / "Dana.md").write_text("Likes tea\n")
    (root / "Dana Reyes.md").write_text("At Acme\n")
    writer.rewrite("Dana Reyes.md", lambda note: note + "Likes tea\n")
    (root / writer.trash("Dana.md")).unlink()
    assert refused(home, "merge:1") == {"Dana.md": Obstacle.NOT_IN_TRASH}


def test_a_namesake_never_comes_back_for_a_note_that_was_emptied_from_the_trash(home):
    root = home.vault.root
    (root / "Dana.md").write_text("# Dana\nLikes tea\nAt Acme\n")
    (root / home.writer("turn:1", AGENT).trash("Dana.md")).unlink()
    (root / "Dana.md").write_text("# Dana\nLikes tea\nAt Apex\n")
    home.writer("turn:2", AGENT).trash("Dana.md")
    assert refused(home, "turn:1") == {"Dana.md": Obstacle.NOT_IN_TRASH}
    assert undo(home, "turn:2").undone == ["Dana.md"]
    assert "Apex" in (root / "Dana.md").read_text()


def test_a_new_note_that_was_renamed_or_deleted_is_not_called_undone(home):
    root, writer = home.vault.root, home.writer("turn:1", AGENT)
    (root / writer.create("C.md", "one\n")).rename(root / "D.md")
    writer.create("E.md", "two\n")
    assert refused(home, "turn:1") == {"C.md": Obstacle.MISSING}
    (root / "D.md").unlink()
    assert undo(home, "turn:1") == (["E.md"], ["C.md"], {})


def test_plain_undo_says_why_it_cannot_and_then_goes_further_back(home):
    root = home.vault.root
    home.writer("turn:1", AGENT).create("a.md", "one\n")
    home.writer("turn:2", AGENT).create("b.md", "two\n")
    (root / "b.md").write_text("two\nmine\n")
    first = undoing.undo(home, None)
    assert first.text.startswith("Nothing was undone.\nLater changes are in the way: `b.md`")
    assert (first.whole, (root / "a.md").exists()) == (False, True)
    assert undoing.undo(home, None) == ("Undone: `a.md`", True)
    (root / "b.md").write_text("two\n")
    assert undoing.undo(home, "turn:2").whole


def test_jobs_and_notes_are_undone_together_or_not_at_all(home):
    job = Job(kind="say", text="Call", timing=Timing(zone=home.clock.zone, at=4e9))
    number = Jobs(home.store, ("turn:1", AGENT)).add(job, 0).id
    home.writer("turn:1", AGENT).create("a.md", "one\n")
    (home.vault.root / "a.md").write_text("one\nmine\n")
    assert (undoing.undo(home, "turn:1").whole, Jobs(home.store).count()) == (False, 1)
    home.writer("turn:2", AGENT).create("b.md", "two\n")
    for changeset, text in (("turn:2", "Write"), ("turn:3", "Visit")):
        Jobs(home.store, (changeset, AGENT)).edit(number, job.model_copy(update={"text": text}), 0)
    assert not undoing.undo(home, "turn:2").whole
    assert (home.vault.root / "b.md").exists()


def test_a_step_that_fails_takes_back_those_before_it(home, moved, monkeypatch):
    rename, before = disk.rename, files(home)

    def failing(source, target):
        if target.name == "Plan.md":
            raise OSError(28, "No space left on device")
        rename(source, target)

    monkeypatch.setattr(disk, "rename", failing)
    with pytest.raises(VaultError, match="No space"):
        undo(home, "turn:1")
    monkeypatch.undo()
    assert files(home) == before
    assert undo(home, "turn:1").undone == ["Index.md", "Plan.md"]


def test_an_undo_that_was_cut_short_is_finished_by_the_next(home, moved, monkeypatch):
    rename = disk.rename

    def dying(source, target):
        rename(source, target)
        raise SystemExit

    monkeypatch.setattr(disk, "rename", dying)
    with pytest.raises(SystemExit):
        undo(home, "turn:1")
    monkeypatch.undo()
    assert undo(home, "turn:1") == (["Plan.md"], ["Index.md"], {})
    assert (moved / "Index.md").read_text() == "See [[Plan]].\n"


def test_an_undo_can_be_undone(home, moved):
    writer = home.writer("turn:1", AGENT)
    writer.create("New.md", "new\n")
    writer.trash("MEMORY.md")
    before = files(home)
    undo(home, "turn:1")
    undo(home, "undo:turn:1")
    assert files(home) == before


def test_a_restored_note_that_has_been_added_to_is_not_trashed_again(home):
    (file := home.vault.root / "a.md").write_text("one\n")
    home.writer("turn", AGENT).trash("a.md")
    undo(home, "turn")
    file.write_text("one\nmine\n")
    assert refused(home, "undo:turn") == {"a.md": Obstacle.CHANGED}


def test_a_map_that_was_renewed_since_does_not_block_the_undo_of_a_merge(home):
    folder = home.vault.root / "thoughts"

    def night(name, *notes):
        for note in notes:
            (folder / f"{note}.md").write_text(f"A thought of some length about {note[0]}\n")
        return tidy(home.index, home.i18n, home.writer(name, UPKEEP))

    assert night("nightly:1", "A", "B").maps
    done = night("nightly:2", "C", "C copy")
    assert (len(done.merged), done.maps) == (1, night("nightly:3", "D").maps)
    assert undoing.undo(home, "nightly:2") == ("Undone: `thoughts/C copy.md`", True)


def test_a_line_that_was_taken_from_a_map_is_not_given_up_as_generated(home):
    for name in "AB":
        (home.vault.root / f"thoughts/{name}.md").write_text(name)
    path = tidy(home.index, home.i18n, home.writer("tidy:1", UPKEEP)).maps[0]
    generated = home.vault.peek(path)
    (home.vault.root / path).write_text(f"{generated}mine\n")
    writer = home.writer("turn:1", AGENT)
    writer.rewrite(path, lambda note: note.replace("mine", "ours"))
    writer.create("C.md", "new\n")
    (home.vault.root / path).write_text(generated)
    assert undoing.undo(home, "turn:1").text.startswith("Nothing was undone.")
