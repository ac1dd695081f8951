"""Folders that sync may not enter. The kernel refuses, since git too must be kept out."""

import os
import subprocess
import sys

import pytest

from tests.devices import git

# Root reads anything, unless it gives up these two rights.
LIMITED = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def sync(server, remote):
    env = {"PATH": os.environ["PATH"], "HOME": server.root.parent, "VAULT_GIT_REMOTE": remote}
    env |= {"VAULT_PATH": server.root, "RUNTIME_DIR": server.home.settings.runtime_dir}
    command = [*LIMITED, sys.executable, "-m", "brain", "sync"]
    return subprocess.check_output(command, env=env, cwd=server.root.parent, text=True)


def sent(remote):
    return set(git(remote, "ls-tree", "-r", "-z", "--name-only", "main").split("\0")) - {""}


@pytest.mark.parametrize("mode", [0o000, 0o444, 0o111], ids=oct)
def test_a_locked_folder_is_named_once_and_its_notes_go_when_it_opens(server, remote, mode):
    old = {"Work/Old.md", "Work/Deep/Old.md"}
    new = {"Work/New.md", "Areas/Dana's идеи/New.md"}
    for path in old:
        server.write(path, path)
    server.sync()
    for path in (*new, "Open.md", "lost+found/1", "Private/Ignored.md"):
        server.write(path, path)
    server.write(".gitignore", "Private/\n")
    locked = [server.root / name for name in ("Work", "Areas/Dana's идеи", "lost+found", "Private")]
    try:
        for folder in locked:
            folder.chmod(mode)
        assert "Work/" in sync(server, remote)
        sync(server, remote)
    finally:
        for folder in locked:
            folder.chmod(0o755)
    [told] = server.told
    assert told.endswith("not synced:\n\n- `Areas/Dana's идеи/`\n- `Work/`")
    assert sent(remote) == old | {".gitignore", "Open.md", "Plan.md"}
    assert server.sync().unreadable == []
    assert sent(remote) > new
