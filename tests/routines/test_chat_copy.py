"""The copy in the chat, opened with the real gpg and tar as an owner would."""

import os
import random
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from brain.errors import BrainError
from brain.home import Home
from brain.routines.chat_copy.sending import ASKED, ChatCopy
from brain.routines.doctor.server import ServerChecks
from brain.settings import Settings
from brain.sync.status import STATUS, SyncStatus
from tests.fakes.telegram import OWNER, TOKEN, FakeTelegram, error

KEY = "made-up key"
MB = 1_000_000


class Server:
    def __init__(self, folder, telegram, **settings):
        self.folder, self.telegram, self.vault = folder, telegram, folder / "vault"
        values = {
            "VAULT_PATH": "vault",
            "RUNTIME_DIR": "state",
            "TZ": "UTC",
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "TELEGRAM_API_URL": telegram.url,
            "ALLOWED_USER_IDS": str(OWNER),
        }
        values = {name: value for name, value in (values | settings).items() if value}
        self.home = home = Home.open(Settings.of(values, folder / ".env"))
        self.state = home.settings.runtime_dir
        self.checks = ServerChecks(home.settings, home.store, home.i18n, lambda *_: "now", folder)
        (folder / "key").write_text(KEY)

    def put(self, name, content=b""):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)

    def send(self, asked=False, **options):
        if asked:
            (self.state / ASKED).touch()
        home = self.home
        copy = ChatCopy(home.settings, home.store, home.i18n, home.owners)
        copy.send_if_due(self.folder / "key", **options)
        return list(self.telegram.silent_files.values())

    def opened(self, message):
        (out := self.folder / "opened").mkdir()
        gpg = "gpg --batch --no-autostart --homedir=. --pinentry-mode=loopback"
        script = f"set -o pipefail; {gpg} --passphrase '{KEY}' --decrypt | tar -xz"
        subprocess.run(["bash", "-c", script], input=message["document"][1], cwd=out, check=True)
        return out


@pytest.fixture
def server(tmp_path):
    with FakeTelegram() as telegram:
        server = Server(tmp_path, telegram)
        server.put("etc/systemd/system/brain-chat-copy.timer")
        yield server


def noise(size):
    return random.Random(size).randbytes(size)


def test_the_copy_opens_with_the_key_and_holds_the_notes_and_the_database(server):
    server.put("vault/Люди/Dana 100%.md", b"Allergic to peanuts.")
    server.put("vault/.git/HEAD")
    (server.vault / "empty").mkdir()
    (server.vault / "link").symlink_to(server.folder / "key")
    with pytest.raises(BrainError, match="none yet"):
        server.checks.copy_elsewhere()

    [message] = server.send()

    assert message["chat_id"] == OWNER
    assert "no room" not in message["caption"]
    out = server.opened(message)
    assert (out / "vault/Люди/Dana 100%.md").read_text() == "Allergic to peanuts."
    assert (out / "vault/empty").is_dir()
    assert (out / "vault/link").is_symlink()
    assert not (out / "vault/.git").exists()
    with closing(sqlite3.connect(out / "state/state.db")) as database:
        assert database.execute("PRAGMA user_version").fetchone()[0] >= 6
    assert server.checks.copy_elsewhere() == "Telegram, now"


def test_a_new_copy_replaces_the_old_only_when_due_and_once_it_has_arrived(server):
    [first] = server.send()
    assert server.send() == [first]

    server.telegram.fail("sendDocument", error(500, "Internal Server Error"))
    with pytest.raises(BrainError):
        server.send(asked=True)
    assert list(server.telegram.silent_files.values()) == [first]

    [second] = server.send()
    assert second["message_id"] != first["message_id"]


def test_what_has_no_room_is_named_and_the_notes_come_first(server):
    server.put("vault/Long.md", b"All work and no play.\n" * 400_000)
    for name, size in (("small.jpg", MB), ("film.mp4", 3 * MB), (".trash/old.jpg", MB - 1)):
        server.put(f"vault/{name}", noise(size))

    [message] = server.send(max_bytes=2_300_000)

    assert len(message["document"][1]) <= 2_300_000
    assert "2, of 4 MB in all. The largest is film.mp4" in message["caption"]
    out = server.opened(message)
    assert (out / "left-out.txt").read_text().split() == ["vault/film.mp4", "vault/.trash/old.jpg"]
    assert (out / "vault/Long.md").read_bytes() == (server.vault / "Long.md").read_bytes()
    assert (out / "vault/small.jpg").read_bytes() == noise(MB)
    assert server.checks.copy_elsewhere().endswith("no room: 2")


def test_a_copy_that_lacks_notes_is_red_and_leaves_the_last_whole_one(server):
    server.send()
    server.put("vault/Huge.md", noise(3 * MB))
    assert len(server.send(asked=True, max_bytes=2 * MB)) == 2
    with pytest.raises(BrainError, match="outgrown"):
        server.checks.copy_elsewhere()


def test_a_record_that_a_power_cut_emptied_stops_no_later_copy(server):
    server.put("state/chat-copy.json")
    assert len(server.send()) == 1
    assert server.checks.copy_elsewhere() == "Telegram, now"


def test_a_server_with_no_bot_is_not_told_to_use_the_chat(tmp_path, server):
    no_bot = Server(tmp_path / "other", server.telegram, TELEGRAM_BOT_TOKEN="", SERVER_BOTS="web")
    with pytest.raises(BrainError, match="In the inventory, set a remote backup_repository"):
        no_bot.checks.copy_elsewhere()


def test_backups_on_the_server_s_own_disk_are_no_copy_elsewhere(server):
    (server.folder / "etc/systemd/system/brain-chat-copy.timer").unlink()
    server.put("etc/systemd/system/brain-backup.timer")
    server.put("state/backup.ok", b"local\n")
    with pytest.raises(BrainError, match="would be lost"):
        server.checks.copy_elsewhere()

    server.put("state/backup.ok", b"remote\n")
    assert server.checks.copy_elsewhere() == "`backup_repository`, now"


def test_the_chat_steps_in_for_a_remote_backup_that_is_old_or_failing(server):
    def backed_up(hours_ago):
        server.put("state/backup.ok", b"remote\n")
        os.utime(server.state / "backup.ok", (time.time() - 3600 * hours_ago,) * 2)

    backed_up(25)
    assert server.send(asked=True) == []
    assert not (server.state / ASKED).exists()

    server.put("state/backup.failed")
    with pytest.raises(BrainError, match=r"none yet.*not reaching `backup_repository`"):
        server.checks.copy_elsewhere()
    (server.state / "backup.failed").unlink()
    backed_up(51)
    with pytest.raises(BrainError, match="not reaching"):
        server.checks.copy_elsewhere()

    backed_up(27)
    assert len(server.send()) == 1
    backed_up(51)
    assert server.checks.copy_elsewhere().startswith("Telegram, now. The notes are not reaching")


@pytest.mark.parametrize(
    ("remote", "hours_ago", "fault", "counts"),
    [
        ("git@example.org:dana/vault.git", 1, None, True),
        ("https://example.org/vault.git", 1, None, True),
        ("git@example.org:dana/vault.git", None, None, False),
        ("git@example.org:dana/vault.git", 1, "Permission denied", False),
        ("ssh://example.org/vault.git", 51, None, False),
        ("/srv/git/vault.git", 1, None, False),
        ("file:///srv/git/vault.git", 1, None, False),
    ],
)
def test_git_is_a_copy_only_while_the_notes_arrive_off_the_server(
    server, remote, hours_ago, fault, counts
):
    server = Server(server.folder, server.telegram, VAULT_GIT_REMOTE=remote)
    if hours_ago:
        STATUS.set(server.home.store, SyncStatus(at=time.time() - 3600 * hours_ago, error=fault))
    assert len(server.send()) == (0 if counts else 1)
    assert server.checks.copy_elsewhere().startswith("git, now" if counts else "Telegram, now")


def test_a_failed_backup_and_a_pending_reboot_are_red(server):
    server.put("etc/systemd/system/brain-backup.timer")
    server.put("state/backup.ok")
    assert (server.checks.backup(), server.checks.reboot()) == ("now", None)

    server.put("state/backup.failed")
    server.put("run/reboot-required")
    with pytest.raises(BrainError, match="last backup failed"):
        server.checks.backup()
    with pytest.raises(BrainError, match="sudo reboot"):
        server.checks.reboot()
