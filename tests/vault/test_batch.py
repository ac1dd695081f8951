"""A move with so many backlinks that the notes are changed in batches."""

import errno
import os
from itertools import count

import pytest

from brain.memory.upkeep import relinking
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT, Journal
from brain.vault.journal.batch import MIN_EDITS
from tests.vault.test_undo import files, undo

NOTES = MIN_EDITS + 10


@pytest.fixture
def before(home):
    (home.vault.root / "a").mkdir(parents=True)
    (home.vault.root / "Hub.md").write_text("Hub")
    for n in range(NOTES):
        (home.vault.root / f"a/{n}.md").write_text(f"{n} [[Hub]]\n" + "More.\n" * n * 10)
    return files(home)


def move(home):
    return relinking.move(home.index, home.writer("turn", AGENT), "Hub.md", "Centre.md")


def at_rename(monkeypatch, number, event):
    """Have something happen before this rename of a staged file."""
    rename, numbers = os.replace, count(1)

    def replace(source, target):
        if str(source).endswith(".tmp") and next(numbers) == number:
            event()
        rename(source, target)

    monkeypatch.setattr(os, "replace", replace)


def test_each_note_is_journalled_and_undone_to_the_byte(home, before):
    root = home.vault.root
    (root / "a/1.md").chmod(0o600)
    (root / "a/odd.md").write_bytes(odd := b"\xff [[Hub]]")
    moved = move(home)
    assert (len(moved.relinked), moved.left) == (NOTES, ["a/odd.md"])
    assert (root / "a/0.md").read_text() == "0 [[Centre]]\n"
    assert (root / "a/1.md").stat().st_mode & 0o777 == 0o600
    assert len(undo(home, "turn").undone) == NOTES + 1
    assert files(home) == before | {"a/odd.md": odd}
    assert not Journal(home.store).is_standing("turn")


def test_what_the_owner_types_meanwhile_is_kept(home, before, monkeypatch):
    note = home.vault.root / "a/9.md"
    at_rename(monkeypatch, 1, lambda: note.write_text("Typed [[Hub]]"))
    assert len(move(home).relinked) == NOTES
    assert note.read_text() == "Typed [[Centre]]"
    undo(home, "turn")
    assert files(home) == before | {"a/9.md": b"Typed [[Hub]]"}


def test_after_a_kill_the_journal_has_just_what_was_done(home, before, monkeypatch):
    home.index.refresh()
    if not (child := os.fork()):
        try:
            at_rename(monkeypatch, 21, lambda: os._exit(0))
            move(home)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert len(undo(home, "turn").undone) == 21
    assert files(home) == before


def test_an_undo_that_fails_in_the_middle_is_taken_back(home, before, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    move(home)
    moved = files(home)
    at_rename(monkeypatch, 21, fail)
    monkeypatch.setattr("brain.vault.writer.Writer.restore", fail)
    with pytest.raises(VaultError):
        undo(home, "turn")
    assert files(home) == moved
    monkeypatch.undo()
    undo(home, "turn")
    assert files(home) == before
