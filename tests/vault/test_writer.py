import os

import pytest

from brain.home import Home
from brain.vault import disk
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT


@pytest.mark.parametrize(
    "path",
    [
        *("../out.md", "/tmp/out.md", "a/../../out.md", "door/out.md", "", "nul\0.md"),
        *(".obsidian/app.json", ".git/config", ".claude/x.md", "a/.env", "hidden/x.md"),
        *("a:b.md", "what?.md", "a#b/c.md", "CON.md", "x" * 300 + ".md", "MEMORY.md/x.md"),
        *("MEMORY.md", "memory.MD", "moc/HOME.md"),
    ],
)
def test_create_refuses_paths_that_are_outside_hidden_unportable_or_taken(home, path):
    root = home.vault.root
    (root / "door").symlink_to(root.parent)
    (root / ".obsidian").mkdir(exist_ok=True)
    (root / "hidden").symlink_to(root / ".obsidian")
    before = sorted(root.rglob("*"))
    with pytest.raises(VaultError):
        home.writer("t", AGENT).create(path, "text")
    assert sorted(root.rglob("*")) == before
    assert not (root.parent / "out.md").exists()


def test_create_reuses_a_folder_that_differs_only_in_case(home):
    assert home.writer("t", AGENT).create("Projects/Roof.md", "x") == "projects/Roof.md"


def test_rewrite_keeps_the_mode_and_journals_both_versions(home):
    file = home.vault.root / "a.md"
    file.write_bytes(b"\xef\xbb\xbfone\r\ntwo")
    file.chmod(0o664)
    writer = home.writer("t", AGENT)
    writer.rewrite("a.md", lambda note: note.replace("one", "uno"))
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"\xef\xbb\xbfuno\r\ntwo", 0o664)
    (change,) = writer.journal.changes("t")
    assert (change.before, change.after) == (b"\xef\xbb\xbfone\r\ntwo", file.read_bytes())


def test_a_note_in_another_encoding_is_not_rewritten(home):
    (home.vault.root / "a.md").write_bytes("привет".encode("cp1251"))
    with pytest.raises(VaultError, match="not UTF-8"):
        home.writer("t", AGENT).rewrite("a.md", str.upper)


def test_another_programs_change_is_noticed_and_kept(home):
    file = home.vault.root / "a.md"
    file.write_text("first\n")

    def change(note):
        if "theirs" not in note:
            file.write_text(note + "theirs\n")
        return note + "ours\n"

    writer = home.writer("t", AGENT)
    writer.rewrite("a.md", change)
    assert file.read_text() == "first\ntheirs\nours\n"
    assert len(writer.journal.changes("t")) == 1


def test_the_trash_never_overwrites(home):
    writer = home.writer("t", AGENT)
    places = [writer.trash(writer.create("a.md", text)) for text in ("one", "two")]
    assert [(home.vault.root / place).read_text() for place in places] == ["one", "two"]


def forked(function):
    if (pid := os.fork()) == 0:
        try:
            function()
        finally:
            os._exit(0)
    return pid


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("renamed", [False, True])
def test_an_entry_is_written_once_wherever_the_process_dies(home, renamed):
    entry = {"entry:1": "\n## 09:00 [text]\nonce\n"}

    def die_writing():
        rename = disk.rename
        disk.rename = lambda *paths: (renamed and rename(*paths), os._exit(9))
        Home.open(home.settings).writer("capture", AGENT).put_entries("daily/d.md", entry)

    assert os.waitstatus_to_exitcode(os.waitpid(forked(die_writing), 0)[1]) == 9
    home.writer("capture", AGENT).put_entries("daily/d.md", entry)
    assert (home.vault.root / "daily/d.md").read_text() == entry["entry:1"]
    assert os.listdir(home.vault.root / "daily") == ["d.md"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_processes_that_write_at_once_lose_nothing(home):
    home.writer("t", AGENT).create("a.md", "")

    def add_lines():
        writer = Home.open(home.settings).writer("t", AGENT)
        for _ in range(20):
            writer.rewrite("a.md", lambda note: note + "line\n")

    for pid in [forked(add_lines) for _ in range(3)]:
        os.waitpid(pid, 0)
    assert (home.vault.root / "a.md").read_text() == "line\n" * 60


def test_an_empty_vault_is_furnished_and_an_existing_one_is_left_alone(home):
    root = home.vault.root
    names = {
        "daily",
        "goals",
        "business",
        "projects",
        "thoughts",
        "MOC",
        "MEMORY.md",
        "schema.json",
    }
    assert set(os.listdir(root)) >= names
    (root / "MEMORY.md").write_text("mine")
    (root / "schema.json").unlink()
    Home.open(home.settings)
    assert ((root / "MEMORY.md").read_text(), (root / "schema.json").exists()) == ("mine", False)
