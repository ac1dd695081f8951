import os
import subprocess
from threading import Event

import pytest

from brain.home import Home
from brain.settings import Settings
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT
from brain.vault.markdown.daily import entries
from brain.vault.obsidian import api
from brain.vault.undo import reverse
from tests.fakes.obsidian import KEY, FakeObsidian
from tests.install import BRAIN


@pytest.fixture
def obsidian(tmp_path):
    (tmp_path / "vault").mkdir()
    with FakeObsidian(tmp_path / "vault", tmp_path / "obsidian.crt") as fake:
        yield fake


@pytest.fixture
def open_home(tmp_path, obsidian):
    def open_home(**settings):
        values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state", "OBSIDIAN_TRANSPORT": "rest"}
        values |= {"OBSIDIAN_API_URL": obsidian.url, "OBSIDIAN_API_KEY": KEY} | settings
        return Home.open(Settings.of(values, tmp_path / ".env"), seed=False)

    return open_home


def test_changes_go_through_obsidian_then_the_disk_and_share_one_journal(open_home, obsidian):
    home, path = open_home(), "Идеи/50% done & more.md"
    home.writer("open", AGENT).create(path, "one\n")
    assert obsidian.requests == [("GET", path), ("GET", ""), ("PUT", path)]
    obsidian.stop()
    home.writer("closed", AGENT).rewrite(path, lambda note: f"{note}two\n")
    assert home.vault.peek(path) == "one\ntwo\n"
    assert home.sync.report_settings() == []
    obsidian.start()
    assert reverse(home.writer("undo", AGENT), "closed").undone == [path]
    assert (home.vault.peek(path), obsidian.requests[-1]) == ("one\n", ("PUT", path))
    assert reverse(home.writer("undo", AGENT), "open").undone == [path]
    assert list((home.vault.root / "Идеи").iterdir()) == []


@pytest.mark.parametrize("content", [b"\xef\xbb\xbfBOM\r\n", "Привет".encode("cp1251"), b"\0\xff"])
def test_bytes_arrive_as_they_are(open_home, obsidian, content):
    open_home().writer("capture", AGENT).attach("attachments/a.md", content)
    assert (obsidian.vault / "attachments/a.md").read_bytes() == content
    assert ("PUT", "attachments/a.md") in obsidian.requests


def test_a_lost_answer_does_not_write_an_entry_twice(open_home, obsidian):
    home, entry = open_home(), "\n## 09:00 [text]\nOnce\n"
    obsidian.drops_answers = True
    for _ in range(2):
        home.writer("capture", AGENT).put_entries("daily/2027-01-02.md", {"entry:1": entry})
    assert home.vault.peek("daily/2027-01-02.md") == entry


def test_a_write_that_obsidian_makes_late_overwrites_nothing(open_home, obsidian, monkeypatch):
    def put(word):
        home.writer("capture", AGENT).put_entries(path, {word: f"\n## 09:00 [text]\n{word}\n"})

    def freeze(method):
        if ("PUT", path) in obsidian.requests:
            awake.wait(60)

    home, path, awake, written = open_home(), "daily/2027-01-02.md", Event(), Event()
    obsidian.before_answering, obsidian.after_writing = freeze, lambda file: written.set()
    monkeypatch.setattr(api, "WRITE_SECONDS", 1)
    put("First")
    with pytest.raises(VaultError, match="Obsidian froze"):
        put("Second")
    awake.set()
    assert written.wait(60)
    put("Second")
    assert [entry.text for entry in entries(home.vault.peek(path))] == ["First", "Second"]


AFTERMATHS = {
    "whole": lambda file: None,
    "torn": lambda file: file.write_bytes(file.read_bytes()[:9]),
    "typed in": lambda file: file.write_bytes(b"Typed\n" + file.read_bytes()),
}


@pytest.mark.parametrize("aftermath", AFTERMATHS)
def test_an_entry_stands_once_after_a_kill_in_the_middle_of_its_write(install, obsidian, aftermath):
    install.env |= {"OBSIDIAN_TRANSPORT": "rest", "OBSIDIAN_API_KEY": KEY}
    install.env["OBSIDIAN_API_URL"] = obsidian.url
    path = install.cli("add", "First").stdout.split()[-1]
    assert obsidian.requests[-1] == ("PUT", path)
    obsidian.after_writing = lambda file: (AFTERMATHS[aftermath](file), adding.kill())
    with subprocess.Popen([BRAIN, "add", "Second"], env=install.env, cwd=install.folder) as adding:
        assert adding.wait() == -9
    obsidian.after_writing = AFTERMATHS["whole"]
    install.cli("add", "Third")
    counts = [install.daily.count(word) for word in ("First", "Second", "Third", "Typed")]
    assert counts == [1, 1, 1, aftermath == "typed in"]
    assert not list(install.vault.rglob("*.tmp"))


@pytest.mark.parametrize("aftermath", [*AFTERMATHS, "not written"])
def test_an_edit_is_made_once_and_can_be_undone_if_obsidian_dies(open_home, obsidian, aftermath):
    home, old = open_home(), "one\ntwo\nthree\n"
    home.writer("first", AGENT).create("A.md", old)
    obsidian.drops_answers = True
    obsidian.after_writing = AFTERMATHS.get(aftermath, lambda file: file.write_text(old))
    home.writer("turn", AGENT).rewrite("A.md", lambda note: note.replace("two", "two\nmore"))
    typed = "Typed\n" * (aftermath == "typed in")
    assert home.vault.peek("A.md") == f"{typed}one\ntwo\nmore\nthree\n"
    obsidian.stop()
    assert reverse(home.writer("undo", AGENT), "turn").undone == ["A.md"]
    assert (home.vault.peek("A.md"), os.listdir(home.vault.root)) == (typed + old, ["A.md"])
    obsidian.start()


def test_another_vault_in_obsidian_is_not_written_to(open_home, obsidian, tmp_path):
    home, obsidian.vault = open_home(), tmp_path
    (tmp_path / "Note.md").write_text("of the other vault")
    home.writer("turn", AGENT).create("Note.md", "ours")
    assert (tmp_path / "Note.md").read_text() == "of the other vault"
    home.writer("turn", AGENT).create("Private.md", "ours")
    assert home.vault.peek("Note.md") == home.vault.peek("Private.md") == "ours"
    assert not (tmp_path / "Private.md").exists()


def test_the_certificate_can_be_pinned(open_home, obsidian):
    open_home(OBSIDIAN_API_VERIFY=str(obsidian.certificate)).writer("turn", AGENT).create(
        "A.md", "a"
    )
    assert ("PUT", "A.md") in obsidian.requests


@pytest.mark.parametrize("wrong", [{"OBSIDIAN_API_KEY": "wrong"}, {"OBSIDIAN_API_VERIFY": "true"}])
def test_a_wrong_setting_is_named_once_and_loses_nothing(open_home, obsidian, wrong):
    home = open_home(**wrong)
    home.writer("turn", AGENT).create("Note.md", "kept")
    assert (home.vault.peek("Note.md"), obsidian.requests) == ("kept", [])
    home.sync.report_settings()
    home.sync.report_settings()
    ((told,),) = home.store.rows("SELECT text FROM outbox")
    assert next(iter(wrong)) in told
