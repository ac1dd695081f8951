"""Sync asks before a mass removal travels, and before it goes on from a rewritten history."""

import shutil

import pytest

from brain.store.facts import Fact
from brain.sync import questions, removals
from brain.sync.git import SyncError
from brain.sync.remote import Remote
from tests.devices import Phone, Server, git, make_remote
from tests.sync.conftest import NOTE, converge

OLD = {f"old/{number}.md": f"---\nn: {number}\n---\nNote {number}\n" for number in range(12)}


def ask(server, kind):
    """Sync twice, and return the question, which is told once."""
    told = len(server.told)
    for _ in range(2):
        with pytest.raises(kind) as caught:
            server.sync()
    assert len(server.told) == told + 1
    return caught.value


def answer(server, question, remove):
    assert server.home.sync.answer(question.name, remove=remove)


def move_to(folder):
    def move(device):
        (device.root / folder).parent.mkdir(exist_ok=True)
        (device.root / "old").rename(device.root / folder)

    return move


def overwrite(content):
    def write(device):
        for path, note in OLD.items():
            device.write(path, content(note))

    return write


WIPES = {
    "deleted": lambda device: shutil.rmtree(device.root / "old"),
    "truncated": overwrite(lambda note: ""),
    "blanked": overwrite(lambda note: "\n"),
    "zeroed": overwrite(lambda note: "\0" * len(note)),
    "only properties": overwrite(lambda note: note.partition("Note")[0]),
    "Obsidian's trash": move_to(".trash/old"),
    "the desktop's trash": move_to(".Trash-1000/files"),
    "a trash in sight": move_to("_Trash"),
}


@pytest.fixture
def filled(server, phone):
    for path, note in OLD.items():
        server.write(path, note)
    converge(server, phone)
    return server.files


def live(device):
    return {path for path, note in OLD.items() if device.files.get(path) == note.encode()}


@pytest.mark.parametrize("side", ["server", "phone"])
@pytest.mark.parametrize(
    ("wipe", "remove"), [*((wipe, False) for wipe in WIPES), ("Obsidian's trash", True)]
)
def test_a_mass_removal_waits_for_an_answer(server, phone, filled, side, wipe, remove):
    if side == "phone":
        WIPES[wipe](phone)
        phone.push()
        question, spared = ask(server, questions.IncomingRemoval), server
    else:
        WIPES[wipe](server)
        question, spared = ask(server, questions.OutgoingRemoval), phone.pull()
    assert (question.paths, question.total, spared.files) == (sorted(OLD), 13, filled)
    answer(server, question, remove)
    server.sync()
    assert live(server) == live(phone.pull()) == (set() if remove else set(OLD))
    assert (server.sync().pushed, server.home.sync.question) == (False, None)


def test_photos_do_not_hide_the_loss_of_the_notes(server, phone, filled):
    for number in range(90):
        server.write(f"photos/{number}.jpg", f"{number}")
    server.sync()
    shutil.rmtree(server.root / "old")
    ask(server, questions.OutgoingRemoval)


@pytest.mark.parametrize("side", ["server", "phone"])
def test_a_slow_wipe_adds_up_until_there_is_a_pause(server, phone, side, monkeypatch):
    for number in range(99):
        server.write(f"{number}.md", f"Note {number}\n")
    converge(server, phone)

    def remove(numbers):
        for number in numbers:
            ((phone if side == "phone" else server).root / f"{number}.md").unlink()
        if side == "phone":
            phone.push()

    for start in (0, 9):
        remove(range(start, start + 9))
        converge(server, phone)
    remove(range(18, 20))
    monkeypatch.setattr(removals, "PAUSE_SECONDS", -1)
    question = ask(server, questions.MassRemoval)
    assert (question.paths, question.earlier) == (["18.md", "19.md"], 18)
    answer(server, question, remove=True)
    converge(server, phone)
    for start in (20, 32):
        remove(range(start, start + 12))
        converge(server, phone)


def test_a_removal_that_the_owner_committed_is_asked_about_too(server, phone, filled):
    server.git("rm", "-rq", "old")
    server.git("commit", "-qm", "Oops")
    phone.write("New.md", "Still arrives\n")
    phone.push()
    answer(server, ask(server, questions.OutgoingRemoval), remove=True)
    assert "New.md" in server.files
    phone.write("Newer.md", "An answer outlasts a pull\n")
    phone.push()
    converge(server, phone)
    assert not live(phone)


def test_an_answer_holds_only_for_the_files_that_were_asked_about(server, phone, filled):
    shutil.rmtree(server.root / "old")
    answer(server, ask(server, questions.OutgoingRemoval), remove=True)
    (server.root / "Plan.md").unlink()
    assert len(ask(server, questions.OutgoingRemoval).paths) == 13


def test_what_is_put_back_has_the_changes_that_were_never_sent(server, phone, remote, filled):
    away = remote.rename(remote.with_name("away"))
    server.write("old/0.md", "Edited\n")
    server.write("old/New.md", "New\n")
    before = server.files
    with pytest.raises(SyncError):
        server.sync()
    shutil.rmtree(server.root / "old")
    away.rename(remote)
    answer(server, ask(server, questions.OutgoingRemoval), remove=False)
    assert (converge(server, phone).restored, phone.files) == (13, before)


def test_a_folder_that_became_a_symlink_can_stay_on_the_remote(server, phone, filled, tmp_path):
    (server.root / "old").symlink_to((server.root / "old").rename(tmp_path / "other disk"))
    answer(server, ask(server, questions.OutgoingRemoval), remove=False)
    server.sync()
    server.write("New.md", "New\n")
    server.sync()
    assert phone.pull().files == filled | {"New.md": b"New\n"}
    (server.root / "old").unlink()
    ask(server, questions.OutgoingRemoval)


def test_a_folder_that_is_renamed_here_is_no_removal(server, phone, filled):
    move_to("Archive/old")(server)
    converge(server, phone)


def start_afresh(phone):
    phone.git("checkout", "-q", "--orphan", "fresh")
    phone.git("rm", "-qf", "Private.md")
    phone.git("commit", "-qm", "A fresh start")


def amend(phone):
    phone.git("rm", "-q", "Private.md")
    phone.git("commit", "-q", "--amend", "--allow-empty", "-m", "Amended")


def rewind(phone):
    phone.git("reset", "-q", "--hard", "HEAD^")


@pytest.fixture
def leak(server, phone):
    """The commit that brought a private note."""
    server.write("Private.md", "A password\n")
    converge(server, phone)
    return phone.git("rev-parse", "HEAD")


@pytest.mark.parametrize("follow", [True, False])
@pytest.mark.parametrize("rewrite", [start_afresh, amend, rewind])
def test_a_rewritten_history_is_never_sent_back(server, phone, remote, leak, rewrite, follow):
    rewrite(phone)
    phone.git("push", "-qf", "origin", "HEAD:main")
    server.write("Plan.md", f"{NOTE}Not sent yet\n")
    question = ask(server, questions.RewrittenHistory)
    assert question.paths == ["Private.md"]
    assert git(remote, "rev-parse", "main") == phone.git("rev-parse", "HEAD")
    answer(server, question, remove=follow)
    server.sync()
    assert leak not in git(remote, "rev-list", "--all")
    assert Phone(remote.with_name("new"), remote).files == server.files
    assert ("Private.md" in server.files) != follow
    assert f"{NOTE}Not sent yet\n".encode() in server.files.values()
    assert not server.sync().pushed


def test_a_rewind_just_before_our_push_is_not_undone(server, phone, remote, leak, monkeypatch):
    push = Remote.push

    def rewind_first(self, commit):
        git(remote, "update-ref", "refs/heads/main", f"{leak}^")
        push(self, commit)

    monkeypatch.setattr(Remote, "push", rewind_first)
    server.write("New.md", "New\n")
    ask(server, questions.RewrittenHistory)
    assert leak not in git(remote, "rev-list", "--all")


def test_a_rewrite_is_noticed_at_the_first_sync_after_an_upgrade(server, phone, leak):
    tips = Fact[dict[str, str]]("sync:tips:{}", {})
    for name in tips.members(server.home.store):
        tips.of(name).clear(server.home.store)
    amend(phone)
    phone.git("push", "-qf")
    ask(server, questions.RewrittenHistory)


def test_a_rewrite_is_noticed_by_a_repository_that_was_made_anew(server, phone, remote, leak):
    start_afresh(phone)
    phone.git("push", "-qf", "origin", "HEAD:main")
    shutil.rmtree(server.root / ".git")
    answer(server, ask(server, questions.RewrittenHistory), remove=True)
    server.sync()
    assert list(server.files) == ["Plan.md"]


def test_a_rewrite_that_the_owner_made_in_the_vault_needs_no_question(server, remote, leak):
    amend(server)
    server.git("push", "-qf", remote, "main")
    server.write("New.md", "New\n")
    assert server.sync().pushed


def test_an_emptied_remote_gets_the_files_without_their_history(server, remote, leak):
    shutil.rmtree(remote)
    make_remote(remote)
    answer(server, ask(server, questions.EmptiedRemote), remove=False)
    server.sync()
    assert git(remote, "rev-list", "--count", "main") == "1"
    assert git(remote, "ls-tree", "--name-only", "main").split() == ["Plan.md", "Private.md"]


def test_another_remote_gets_the_history_unasked(server, tmp_path, leak):
    other = make_remote(tmp_path / "other.git")
    Server(server.root.parent, other).sync()
    assert git(other, "rev-parse", "main") == leak


def test_a_side_branch_is_not_sent_to_main(server, phone, remote):
    server.git("switch", "-qc", "experiment")
    server.write("Draft.md", "Draft\n")
    with pytest.raises(SyncError, match="git switch main"):
        server.sync()
    assert (list(phone.pull().files), server.git("status", "-s")) == (["Plan.md"], "?? Draft.md")
    server.git("push", "-q", remote, "experiment")
    server.sync()
    assert git(remote, "diff", "--name-only", "main", "experiment") == "Draft.md"


def test_a_renamed_branch_goes_on(server, phone):
    server.git("branch", "-m", "notes")
    server.write("New.md", "New\n")
    converge(server, phone)
