"""A damaged repository mends itself from the remote."""

import shutil

import pytest

from brain.sync.git import SyncError
from tests.sync.conftest import NOTE, converge


def overwrite(file, content):
    file.chmod(0o644)
    file.write_bytes(content)


def loose(server, name):
    digits = server.git("rev-parse", name)
    return server.root / ".git/objects" / digits[:2] / digits[2:]


def cut_a_pack(server):
    server.git("gc", "-q")
    (pack,) = server.root.glob(".git/objects/pack/*.pack")
    overwrite(pack, pack.read_bytes()[:100])


def garble_packed_refs(server):
    server.git("pack-refs", "--all")
    server.write(".git/packed-refs", b"\0" * 80)


DAMAGE = {
    "an empty commit": lambda server: overwrite(loose(server, "HEAD"), b""),
    "a garbled tree": lambda server: overwrite(loose(server, "HEAD^{tree}"), b"noise"),
    "a missing commit": lambda server: loose(server, "HEAD").unlink(),
    "an empty blob": lambda server: overwrite(loose(server, "HEAD:Plan.md"), b""),
    "a cut pack": cut_a_pack,
    "no objects": lambda server: shutil.rmtree(server.root / ".git/objects"),
    "an empty branch": lambda server: server.write(".git/refs/heads/main", ""),
    "garbled packed refs": garble_packed_refs,
    "an empty HEAD": lambda server: server.write(".git/HEAD", ""),
    "a garbled config": lambda server: server.write(".git/config", b"\0\0[["),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_mended_and_both_sides_changes_are_merged(server, phone, damage):
    before = server.git("rev-parse", "HEAD")
    DAMAGE[damage](server)
    phone.write("Plan.md", f"{NOTE}Theirs\n")
    phone.push()
    server.write("Plan.md", NOTE.replace("Line 1", "Ours"))
    assert converge(server, phone).repaired
    assert server.files == {"Plan.md": f"{NOTE.replace('Line 1', 'Ours')}Theirs\n".encode()}
    assert (before in server.git("rev-list", "HEAD"), len(server.told)) == (True, 1)
    server.git("fsck", "--no-reflogs")


@pytest.mark.parametrize("name", ["HEAD", "HEAD:New.md"])
def test_damage_to_what_was_never_sent_loses_no_note(server, phone, remote, name):
    server.git("branch", "mine")
    away = remote.rename(remote.with_name("away"))
    server.write("New.md", "New\n")
    for _ in range(2):
        with pytest.raises(SyncError, match="does not appear to be a git repository"):
            server.sync()
        overwrite(loose(server, name), b"")
    away.rename(remote)
    assert converge(server, phone).repaired
    assert (phone.read("New.md"), server.git("show", "mine:Plan.md")) == ("New\n", NOTE.strip())


def test_a_damaged_index_is_made_again(server, phone):
    server.write("../state/sync/git/index", b"noise")
    server.write("New.md", "New\n")
    assert converge(server, phone).pushed
