import json
import os
import shutil

import pytest

from brain.channels.terminal.messages import capture
from brain.errors import BrainError
from brain.home import Home
from brain.vault.errors import VaultAway
from tests.devices import Server, make_remote, visible


def renamed(root):
    root.rename(root.with_name("away"))


def unmounted(root):
    renamed(root)
    root.mkdir()


def with_stray_files(root):
    unmounted(root)
    (root / "daily").mkdir()
    (root / "lost+found").mkdir()


def emptied(root):
    root.with_name("away").mkdir()
    for file in root.iterdir():
        file.rename(root.with_name("away") / file.name)


def bring_back(root):
    shutil.rmtree(root, ignore_errors=True)
    root.with_name("away").rename(root)


@pytest.mark.parametrize("leave", [renamed, unmounted, with_stray_files, emptied])
def test_a_message_waits_for_the_vault_and_goes_where_its_settings_say(home, leave):
    root = home.vault.root
    (root / ".obsidian/daily-notes.json").write_text(json.dumps({"folder": "Journal"}))
    leave(root)
    opened = Home.open(home.settings)
    with pytest.raises(BrainError, match=r"is safe.*The vault is not at"):
        capture(opened, "hello")
    with pytest.raises(VaultAway):
        opened.index.refresh()
    assert visible(root) == {}
    bring_back(root)
    assert opened.daily_writer.write() is None
    assert "hello" in (root / f"Journal/{home.clock.today()}.md").read_text()


def test_a_restored_copy_is_the_vault(home):
    (home.vault.root / os.fsdecode(b"caf\xe9.md")).touch()
    capture(home, "one")
    renamed(home.vault.root)
    shutil.copytree(home.vault.root.with_name("away"), home.vault.root)
    assert capture(home, "two").written


def test_sync_fills_an_emptied_vault_but_no_bare_mount_point(tmp_path):
    server = Server(tmp_path, make_remote(tmp_path / "remote"))
    capture(server.home, "hello")
    server.sync()
    files = server.files
    unmounted(server.root)
    with pytest.raises(BrainError, match="The vault is not at"):
        server.sync()
    assert os.listdir(server.root) == []
    bring_back(server.root)
    emptied(server.root)
    server.sync()
    assert server.files == files
