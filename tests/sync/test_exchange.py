import os
import random
import shutil
from datetime import UTC, datetime

import pytest

from brain.sync import apply, exchange, lfs, outgoing, service
from brain.sync.git import SyncError
from brain.sync.repository import staging
from brain.sync.status import STATUS
from brain.vault import disk, verbatim
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT
from brain.vault.markdown.daily import entries
from tests.devices import Phone, Server, git, make_remote
from tests.fakes.deepgram import FakeDeepgram
from tests.sync.conftest import DAY, NOTE, converge, copies


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)


def test_changes_go_both_ways_and_an_idle_sync_makes_no_commit(server, phone):
    phone.write("Идеи/-a *b\n.md", "from the phone\n")
    phone.write("Plan.md", NOTE.replace("Line 1", "First"))
    phone.push()
    server.write("Plan.md", NOTE.replace("Line 2", "Second"))
    converge(server, phone)
    assert server.read("Plan.md") == NOTE.replace("Line 1", "First").replace("Line 2", "Second")
    head = server.git("rev-parse", "main")
    assert server.sync() == exchange.SyncResult()
    assert (server.git("rev-parse", "main"), server.told) == (head, [])
    assert STATUS.get(server.home.store).error is None


@pytest.mark.parametrize(
    ("path", "base", "ours", "theirs"),
    [
        ("Plan.md", NOTE, NOTE.replace("Line 1", "Ours"), NOTE.replace("Line 1", "Theirs")),
        (
            "Plan.md",
            NOTE,
            NOTE.replace("note\n", "note\na: 1\n"),
            NOTE.replace("note\n", "note\na: 2\n"),
        ),
        ("New.md", None, "ours\n", "theirs\n"),
        ("a.canvas", '{\n"a": 1\n}', '{\n"b": 1,\n"a": 1\n}', '{\n"a": 1,\n"b": 2\n}'),
    ],
)
def test_a_conflict_keeps_both_sides_is_told_once_and_sync_goes_on(
    server, phone, path, base, ours, theirs
):
    if base:
        server.write(path, base)
        converge(server, phone)
    server.write(path, ours)
    phone.write(path, theirs)
    phone.push()
    converge(server, phone)
    ((copy, content),) = copies(phone).items()
    assert (phone.read(path), content.decode()) == (theirs, ours)
    server.write("Later.md", "later\n")
    converge(server, phone)
    assert [copy in text for text in server.told] == [True]


def test_daily_notes_that_began_apart_are_joined_in_order(server, phone):
    top = "---\ntags: [daily]\n---\n## Notes\n"
    server.write(DAY, f"{top}\n## 09:00 [text]\nOne\n\n## 11:00 [forward]\n> Three\n")
    phone.write(DAY, f"{top}Typed by hand\n\n## 09:00 [text]\nTwo\n")
    phone.push()
    converge(server, phone)
    assert server.read(DAY) == (
        f"{top}Typed by hand\n\n## 09:00 [text]\nTwo\n\n## 09:00 [text]\nOne\n"
        "\n## 11:00 [forward]\n> Three\n"
    )
    assert server.told == []


def test_words_typed_under_an_entry_stay_with_it(server, phone):
    server.write(DAY, first := "\n## 09:00 [voice]\n![[a.ogg]]\n")
    converge(server, phone)
    phone.write(DAY, f"{first}My remark\n")
    phone.push()
    server.write(DAY, f"{first}\nThe transcript\n\n## 10:00 [forward]\n> News\n")
    converge(server, phone)
    texts = [entry.text for entry in entries(server.read(DAY))]
    assert (texts, server.told) == (["![[a.ogg]]\nMy remark\n\nThe transcript", "> News"], [])


@pytest.mark.parametrize("mover", ["server", "phone"])
def test_an_edit_follows_a_move(server, phone, mover):
    moving, editing = (server, phone) if mover == "server" else (phone, server)
    (moving.root / "Done").mkdir()
    (moving.root / "Plan.md").rename(moving.root / "Done/Plan.md")
    editing.write("Plan.md", f"{NOTE}More\n")
    phone.push()
    converge(server, phone)
    assert server.files == {"Done/Plan.md": f"{NOTE}More\n".encode()}


@pytest.mark.parametrize("remover", ["server", "phone"])
def test_an_edit_beats_a_removal(server, phone, remover):
    removing, editing = (server, phone) if remover == "server" else (phone, server)
    (removing.root / "Plan.md").unlink()
    editing.write("Plan.md", f"{NOTE}More\n")
    phone.push()
    converge(server, phone)
    assert server.read("Plan.md") == f"{NOTE}More\n"
    assert ["Plan.md" in text for text in server.told] == [True]


def test_a_file_and_a_folder_of_one_name_are_both_kept(server, phone):
    server.write("a", "file")
    server.write("b/in.md", "inner b")
    phone.write("a/in.md", "inner a")
    phone.write("b", "other file")
    phone.push()
    converge(server, phone)
    assert set(server.files.values()) >= {b"file", b"inner b", b"inner a", b"other file"}


def test_secrets_and_scraps_travel_in_neither_direction(server, phone):
    for path in (".env", "a/.env.local", ".trash/Old.md", "a/.brain-0f3a.tmp"):
        server.write(path, "ours")
    server.write(".gitignore", "!.env\n!.trash/\nIgnored.md\n")
    server.sync()
    assert phone.pull().git("ls-files").split() == [".gitignore", "Plan.md"]
    phone.write(".env", "theirs")
    phone.write("Ignored.md", "tracked all the same")
    phone.git("add", "-f", "Ignored.md")
    phone.push()
    server.write("New.md", "new")
    server.sync()
    assert (server.read(".env"), phone.pull().read(".env")) == ("ours", "theirs")
    assert phone.read("Ignored.md") == server.read("Ignored.md")


def test_symlinks_are_neither_made_nor_followed(server, phone, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (server.root / "linked").symlink_to(outside)
    phone.write("linked/Note.md", "inside")
    (phone.root / "door").symlink_to(outside)
    phone.push()
    server.sync()
    assert not os.path.lexists(server.root / "door")
    assert (list(outside.iterdir()), list(copies(server).values())) == ([], [b"inside"])
    assert (phone.pull().root / "door").is_symlink()


def test_nothing_in_the_vault_makes_git_run_a_command(server, phone, tmp_path, monkeypatch):
    canary = tmp_path / "canary"
    script(command := tmp_path / "command", f"touch {canary}; cat")
    for hook in ("pre-commit", "pre-push", "reference-transaction", "post-index-change"):
        script(server.root / ".git/hooks" / hook, f"touch {canary}")
    for name in ("filter.x.clean", "filter.x.smudge", "merge.x.driver", "core.fsmonitor"):
        server.git("config", name, command)
    (settings := tmp_path / "gitconfig").write_text(f'[filter "x"]\nclean = {command}\nrequired\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    phone.write(".gitattributes", "* filter=x merge=x text eol=crlf\n")
    phone.write("Plan.md", f"{NOTE}Theirs\n")
    phone.push()
    server.write("Plan.md", f"{NOTE}Ours\n")
    server.sync()
    assert server.read("Plan.md") == f"{NOTE}Theirs\nOurs\n"
    assert not canary.exists()


@pytest.mark.parametrize("rules", [".gitattributes", "a/.gitattributes", ".git/info/attributes"])
def test_a_vault_meant_to_be_encrypted_is_not_sent_in_the_clear(server, remote, rules):
    server.write(rules, "*.md filter=git-crypt diff=git-crypt\n")
    server.write("a/Secret.md", "secret")
    with pytest.raises(SyncError, match=r"git-crypt.*Syncthing"):
        server.sync()
    assert git(remote, "ls-tree", "--name-only", "main") == "Plan.md"


def test_encrypted_notes_do_not_arrive(server, phone):
    phone.write(".gitattributes", "*.md filter=git-crypt\n")
    phone.write("Plan.md", b"\0GITCRYPT\0")
    phone.push()
    with pytest.raises(SyncError, match="git-crypt"):
        server.sync()
    assert server.read("Plan.md") == NOTE


def test_files_in_git_lfs_go_both_ways_and_hold_up_no_note(tmp_path, remote):
    url = remote.as_uri()
    context, server = Phone(tmp_path / "desk", url), Server(tmp_path / "server", url)
    context.git("lfs", "install", "--local")
    context.git("lfs", "track", "*.jpg")
    context.write("a.jpg", b"\xff\xd8 from the desk")
    context.write("b.jpg", b"\xff\xd8 to be removed")
    context.write("Plan.md", NOTE)
    context.push()
    away = (remote / "lfs").rename(tmp_path / "away")
    with pytest.raises(SyncError, match="The notes are in sync"):
        server.sync()
    assert server.read("Plan.md") == NOTE
    shutil.copytree(away, remote / "lfs", dirs_exist_ok=True)
    server.sync()
    assert server.files == context.files
    server.write("c.jpg", b"\xff\xd8 from the server")
    context.write("a.jpg", b"\xff\xd8 retouched")
    context.git("rm", "-q", "b.jpg")
    context.push()
    server.sync()
    assert (server.files, len(server.files)) == (context.pull().files, 3)
    assert git(remote, "show", "main:c.jpg").startswith("version https://git-lfs")
    assert (server.sync(), server.told[2:]) == (exchange.SyncResult(), [])
    shutil.rmtree(remote / "lfs/objects")
    (remote / "lfs/objects").touch()
    server.write("d.jpg", b"\xff\xd8 refused")
    server.write("Later.md", "later")
    with pytest.raises(SyncError, match="The notes are in sync"):
        server.sync()
    assert git(remote, "diff", "--name-only", "main^", "main") == "Later.md"


def test_git_lfs_is_asked_for_if_it_is_missing(server, monkeypatch):
    monkeypatch.setattr(lfs, "is_installed", lambda: False)
    server.write(".gitattributes", "*.jpg filter=lfs\n")
    with pytest.raises(SyncError, match="Install git-lfs"):
        server.sync()


@pytest.mark.parametrize(
    ("ours", "theirs"), [("A/Idea.md", "a/idea.md"), ("Café.md", "Cafe\u0301.md")]
)
def test_names_that_a_phone_takes_for_one_are_a_conflict(server, phone, ours, theirs):
    server.write(ours, "ours\n")
    phone.write(theirs, "theirs\n")
    phone.push()
    converge(server, phone)
    assert (ours in phone.files, phone.read(theirs)) == (False, "theirs\n")
    assert list(copies(phone).values()) == [b"ours\n"]


def test_a_conflict_copy_is_no_twin_of_another(server):
    at = datetime(2027, 1, 2, 9, 14, tzinfo=UTC)
    server.write("plan (conflict 2027-01-02 0914).md", "earlier")
    writer = verbatim.VerbatimWriter(server.home.vault, server.home.store, "sync", AGENT)
    apply.Applier(writer, at).put("Plan.md", None, b"theirs")
    assert server.read("Plan (conflict 2027-01-02 0914)-2.md") == NOTE


def test_a_change_of_case_is_a_move(server, phone):
    phone.git("mv", "Plan.md", "plan.md")
    phone.push()
    server.write("Plan.md", f"{NOTE}More\n")
    converge(server, phone)
    assert server.files == {"plan.md": f"{NOTE}More\n".encode()}


def test_markers_that_another_device_pushed_are_told_once(server, phone):
    marked = "<<<<<<< HEAD\nOne\n=======\nOther\n>>>>>>> origin/main\n"
    for text in (marked, f"{marked}More\n"):
        phone.write("Plan.md", text)
        phone.push()
        converge(server, phone)
    assert ["Plan.md" in text for text in server.told] == [True]


def test_a_vault_inside_another_repository_gets_its_own(tmp_path, remote):
    server = Server(tmp_path / "project", remote)
    git(server.root.parent, "init", "-q")
    server.write("../.gitignore", "vault/daily\n")
    server.write(DAY, "kept\n")
    server.sync()
    assert git(remote, "ls-tree", "-r", "--name-only", "main") == DAY
    assert git(server.root.parent, "rev-list", "--all") == ""


def test_the_owners_repository_keeps_its_branch_history_and_exclusions(tmp_path):
    remote = make_remote(tmp_path / "remote.git", "notes")
    context = Phone(tmp_path / "desk/vault", remote)
    context.write("One.md", "one")
    context.push()
    context.write("Two.md", "two")
    context.git("add", "-A")
    context.git("commit", "-qm", "Not pushed")
    context.write(".git/info/exclude", "Private.md\n")
    context.write("Private.md", "mine")
    context.write("Three.md", "three")
    Server(tmp_path / "desk", remote).sync()
    log = git(remote, "log", "--format=%s", "notes").splitlines()
    assert log == ["Update notes", "Not pushed", "From the phone"]
    assert context.git("status", "--porcelain") == ""
    assert git(remote, "ls-tree", "--name-only", "notes").split() == [
        "One.md",
        "Three.md",
        "Two.md",
    ]


def test_the_owners_open_merge_is_left_alone(server):
    server.write(".git/MERGE_HEAD", server.git("rev-parse", "HEAD"))
    with pytest.raises(SyncError, match="Finish it"):
        server.sync()


def test_a_new_server_takes_the_real_vault_and_adds_no_starter_notes(tmp_path):
    remote = make_remote(tmp_path / "remote.git", "master")
    phone = Phone(tmp_path / "phone", remote)
    phone.write("Mine.md", "mine")
    phone.push()
    server = Server(tmp_path / "server", remote, seed=True)
    converge(server, phone)
    assert (list(server.files), git(remote, "branch")) == (["Mine.md"], "* master")


def test_a_new_server_furnishes_an_empty_remote(tmp_path, remote):
    Server(tmp_path / "server", remote, seed=True).sync()
    assert {"MEMORY.md", "schema.json"} < set(Phone(tmp_path / "phone", remote).files)


def test_a_dead_remote_delays_and_is_told_once(server, phone, remote, monkeypatch):
    away = remote.rename(remote.with_name("away"))
    server.write("New.md", "new")
    last = STATUS.get(server.home.store).at
    for timeout_seconds, told in ((3600, 0), (-1, 1), (-1, 1)):
        monkeypatch.setattr(service, "GRACE_SECONDS", timeout_seconds)
        with pytest.raises(SyncError, match="does not appear to be a git repository") as caught:
            server.sync()
        assert len(server.told) == told
    assert dict(STATUS.get(server.home.store)) == {"at": last, "error": str(caught.value)}
    away.rename(remote)
    converge(server, phone)


def test_a_token_in_the_address_is_neither_shown_nor_stored(tmp_path):
    with FakeDeepgram() as refusing:
        server = Server(tmp_path, refusing.url.replace("//", "//ann:made-up-token@") + "/v.git")
        server.write("Plan.md", NOTE)
        with pytest.raises(SyncError, match="Authentication failed"):
            server.sync()
    assert len(server.told) == 1
    files = (file for file in tmp_path.rglob("*") if file.is_file())
    assert not [file for file in files if b"made-up-token" in file.read_bytes()]


def test_a_whole_vault_leaves(server, phone):
    for number in range(staging.PACK_FROM_FILES + 20):
        server.write(f"{number % 7}/{number}.md", "Note\r\n" * (number % 50))
    assert converge(server, phone).pushed
    assert server.git("fsck", "--no-dangling") == ""


def test_a_whole_vault_arrives(server, phone):
    for number in range(verbatim.FLUSHED_SINGLY + 20):
        phone.write(f"{number % 7}/{number}.md", f"Note {number}")
    phone.push()
    assert converge(server, phone).received == verbatim.FLUSHED_SINGLY + 20


def test_the_vault_is_not_locked_while_the_remote_thinks(server, remote, tmp_path):
    script(remote / "hooks/pre-receive", f"flock -n {server.root} touch {tmp_path}/free")
    server.write("New.md", "new")
    server.sync()
    assert (tmp_path / "free").exists()


def test_renaming_a_folder_is_no_removal(server, phone):
    for number in range(12):
        server.write(f"old/{number}.md", f"Note {number}\n")
    converge(server, phone)
    phone.git("mv", "old", "new")
    phone.push()
    converge(server, phone)
    assert not (server.root / "old").exists()


def test_files_that_the_remote_refuses_do_not_block_the_notes(server, phone, remote):
    git(remote, "config", "receive.maxInputSize", str(2**20))
    noise = random.Random(1).randbytes
    for name, size in {"a": 600_000, "b": 700_000, "huge": 2_000_000}.items():
        server.write(f"attachments/{name}.bin", noise(size))
    with (server.root / "attachments/film.mp4").open("wb") as film:
        film.truncate(outgoing.MAX_FILE_BYTES)
    for note in ("One.md", "Two.md"):
        server.write(note, note)
        assert server.sync().too_large == ["attachments/film.mp4", "attachments/huge.bin"]
        assert note in phone.pull().files
    assert {"attachments/a.bin", "attachments/b.bin"} < set(phone.files)
    assert ["huge.bin" in text for text in server.told] == [True]


def test_a_first_push_is_not_blocked_by_a_large_file_either(tmp_path, remote):
    git(remote, "config", "receive.maxInputSize", str(2**20))
    server = Server(tmp_path / "server", remote)
    server.write("Plan.md", NOTE)
    server.write("huge.bin", random.Random(1).randbytes(2**21))
    assert server.sync().too_large == ["huge.bin"]
    assert git(remote, "ls-tree", "--name-only", "main") == "Plan.md"


def test_files_that_cannot_be_read_are_named_once_and_counted(server, remote, monkeypatch):
    for number in range(12):
        server.write(f"Locked {number:02}.md", "Written by root.")
    server.write("Open.md", NOTE)
    # The tests may run as root, who can read anything.
    monkeypatch.setattr("os.access", lambda path, _: "Locked" not in str(path))
    assert len(server.sync().unreadable) == 12
    server.sync()
    [told] = server.told
    assert told.endswith("- `Locked 09.md`\n- … and 2 more")
    assert git(remote, "ls-tree", "--name-only", "main").split() == ["Open.md", "Plan.md"]


def test_a_remote_that_refuses_everything_costs_no_history(server, remote):
    script(remote / "hooks/pre-receive", "echo The key is read-only >&2; exit 1")
    for note in ("One.md", "Two.md"):
        server.write(note, note)
        with pytest.raises(SyncError, match="read-only"):
            server.sync()
    assert server.git("rev-list", "--count", "HEAD") == "3"


def test_a_pull_that_was_cut_short_is_finished_without_doubling(server, phone, monkeypatch):
    phone.write("Plan.md", f"{NOTE}Theirs\n")
    phone.write("Z.md", "last\n")
    phone.push()
    server.write("Plan.md", f"{NOTE}Ours\n")
    stage = disk.stage

    def full_disk(temporary, content, like):
        if like.name == "Z.md":
            raise OSError(28, "No space left on device")
        stage(temporary, content, like)

    with monkeypatch.context() as patch, pytest.raises(VaultError, match="No space"):  # noqa: PT012
        patch.setattr(disk, "stage", full_disk)
        server.sync()
    converge(server, phone)
    assert server.files == {"Plan.md": f"{NOTE}Theirs\nOurs\n".encode(), "Z.md": b"last\n"}
