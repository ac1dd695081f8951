"""What a pull changes is in the journal, and can be undone."""

import os
import random

import pytest

from brain.commands.undoing import undo
from brain.errors import BrainError
from brain.vault import verbatim
from brain.vault.authorship import lines_by
from brain.vault.journal import AGENT, SYNC, Journal, Role
from tests.sync.conftest import NOTE, converge

BEFORE = {
    ".obsidian/app.json": b"{}",
    "Photo.jpg": b"\xff\xd8 as taken",
    "Latin.md": b"caf\xe9\n",
    "Log.txt": b"line\n" * 500_000,
    "What? A: b.md": b"An odd name\n",
    "Cafe\u0301/Moved.md": b"To be moved\n",
}


def changesets(server):
    return [row[0] for row in Journal(server.home.store).recent(20)]


def test_a_pull_is_one_changeset_and_undo_gives_back_every_byte(server, phone):
    for path, content in BEFORE.items():
        server.write(path, content)
    converge(server, phone)
    before = server.files
    for path in (".obsidian/app.json", "Photo.jpg", "Latin.md", "Log.txt", "Plan.md"):
        phone.write(path, (phone.root / path).read_bytes() + b"\n")
    phone.write("New.pdf", random.Random(1).randbytes(2**20))
    phone.write("New.md", "New\r\n")
    phone.git("rm", "-q", "What? A: b.md")
    phone.git("mv", "Cafe\u0301/Moved.md", "moved.md")
    phone.push()
    converge(server, phone)
    (changeset,) = changesets(server)
    assert [author for author, _ in Journal(server.home.store).history("Plan.md")] == [SYNC]
    assert "Trashed `What? A: b.md`" in "\n".join(server.home.receipts.lines(changeset))
    assert sum(file.stat().st_size for file in server.home.store.path.parent.glob("*.db*")) < 2**21
    assert undo(server.home, changeset).whole
    assert (server.files, server.read(".obsidian/app.json")) == (before, "{}")
    converge(server, phone)


def test_a_plain_undo_takes_a_pull_only_if_the_owner_asked_for_it(server, phone):
    server.home.writer("turn:1", AGENT).create("Card.md", "Filed\n")
    for name, is_asked in (("Unasked.md", False), ("Asked.md", True)):
        phone.pull().write(name, name)
        phone.push()
        server.sync(is_asked=is_asked)
    for left in ({"Card.md", "Unasked.md"}, {"Unasked.md"}):
        undo(server.home, None)
        assert set(server.files) == {"Plan.md", *left}
    with pytest.raises(BrainError, match="nothing to undo"):
        undo(server.home, None)


def test_files_that_came_in_bulk_can_be_undone(server, phone, monkeypatch):
    monkeypatch.setattr(verbatim, "FLUSHED_SINGLY", 2)
    for number in range(6):
        phone.write(f"new/{number}.md", f"Note {number}")
    phone.push()
    converge(server, phone)
    assert undo(server.home, changesets(server)[0]).whole
    assert server.files == {"Plan.md": NOTE.encode()}


def test_a_name_that_is_not_utf_8_holds_up_nothing(server, phone):
    name = os.fsdecode(b"caf\xe9/\xe9t\xe9.md")
    for text in ("One\n", "Two\n"):
        phone.write(name, text)
        phone.push()
        converge(server, phone)
    server.write(name, "Ours\n")
    (phone.root / name).unlink()
    phone.push()
    converge(server, phone)
    (phone.root / name).unlink()
    phone.push()
    converge(server, phone)
    assert (list(server.files), len(server.told)) == (["Plan.md"], 1)


def test_a_line_that_the_owner_extends_on_the_phone_becomes_theirs(server, phone):
    server.home.writer("turn:1", AGENT).create("Card.md", "Works at Acme\n")
    converge(server, phone)
    phone.write("Card.md", "Works at Acme until May\n")
    phone.push()
    converge(server, phone)
    journal = Journal(server.home.store)
    assert "Works at Acme until May" not in lines_by(journal, "Card.md", [Role.AGENT])
