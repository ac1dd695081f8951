import pytest

from tests.devices import Phone, Server, make_remote

NOTE = "---\ntype: note\n---\n" + "".join(f"Line {n} of the plan.\n" for n in range(9))
DAY = "daily/2027-01-02.md"


@pytest.fixture
def remote(tmp_path):
    return make_remote(tmp_path / "remote.git")


@pytest.fixture
def server(tmp_path, remote):
    server = Server(tmp_path / "server", remote)
    server.write("Plan.md", NOTE)
    server.sync()
    return server


@pytest.fixture
def phone(tmp_path, remote, server):
    return Phone(tmp_path / "phone", remote)


def converge(server, phone, **options):
    outcome = server.sync(**options)
    assert phone.pull().files == server.files
    assert server.git("rev-parse", "HEAD") == phone.git("rev-parse", "HEAD")
    assert server.git("status", "--porcelain", "--untracked-files=no") == ""
    return outcome


def copies(device):
    return {path: content for path, content in device.files.items() if "(conflict " in path}
