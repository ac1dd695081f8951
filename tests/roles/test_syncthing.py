"""Two real Syncthings on loopback, both with the role's settings, which call nobody else."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from jinja2 import StrictUndefined, Template

from brain.sync.repository import LOCAL_ONLY
from brain.vault.journal import AGENT
from tests.devices import Device
from tests.fakes.server import wait_for

ROLE = Path(__file__).parents[2] / "roles/syncthing"


class Syncthing(Device):
    def __init__(self, root, folder):
        super().__init__(root)
        self.folder, self.env = folder, {"PATH": os.environ["PATH"], "HOME": str(folder)}
        (root / ".stfolder").mkdir(parents=True)
        self.run("generate", "--no-default-folder", "--skip-port-probing")
        self.id = self.run("serve", "--device-id").strip()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def run(self, *arguments):
        command = ["syncthing", *arguments, "--home", self.folder]
        return subprocess.check_output(command, env=self.env, text=True)

    @contextmanager
    def running(self, other, calls):
        template = Template(
            (ROLE / "templates/config.xml.j2").read_text(), undefined=StrictUndefined
        )
        config = template.render(
            brain_vault_path=self.root,
            syncthing_devices={"Ann's <phone>": other.id},
            syncthing_address="127.0.0.1",
            syncthing_port=self.port,
        )
        if calls:
            config = config.replace("dynamic", f"tcp://127.0.0.1:{other.port}")
        (self.folder / "config.xml").write_text(config)
        command = ["syncthing", "serve", "--no-restart", "--no-upgrade", "--home", self.folder]
        log = self.folder / "log"
        with log.open("w") as file, subprocess.Popen(command, env=self.env, stdout=file) as process:
            try:
                wait_for(lambda: "TCP listener" in log.read_text(), 60)
                yield
            finally:
                process.terminate()
                print(log.read_text())


def test_notes_travel_both_ways_and_a_conflict_is_reported_and_never_indexed(home, tmp_path):
    server = Syncthing(home.vault.root, tmp_path / "server")
    phone = Syncthing(tmp_path / "notes", tmp_path / "phone")
    shutil.copy(ROLE / "files/stignore", server.root / ".stignore")
    server.write(".env", "secret")
    server.write("Plan.md", "The plan\n")
    phone.write(".git/hooks/pre-commit", "planted")
    phone.write("Idea.md", "From the phone\n")
    with server.running(phone, calls=False):
        with phone.running(server, calls=True):
            wait_for(lambda: "Idea.md" in server.files and server.files == phone.files, 90)
        home.writer("turn", AGENT).rewrite("Plan.md", lambda _: "Go by zeppelin\n")
        phone.write("Plan.md", "Go by gondola\n")
        with phone.running(server, calls=True):
            (copy,) = wait_for(lambda: home.sync.report_copies(), 90)
            wait_for(lambda: server.files == phone.files and "Plan.md" in server.files, 90)
    assert {server.read("Plan.md"), server.read(copy)} == {"Go by zeppelin\n", "Go by gondola\n"}
    home.sync.report_copies()
    assert [copy in text for (text,) in home.store.rows("SELECT text FROM outbox")] == [True]
    assert home.index.rows("SELECT kind FROM notes WHERE path = ?", copy)[0][0] == "conflict"
    assert not (phone.root / ".env").exists()
    assert not (server.root / ".git").exists()


def test_syncthing_and_git_leave_out_the_same_files():
    lines = (ROLE / "files/stignore").read_text().splitlines()[1:]
    patterns = [line.removeprefix("(?d)").removeprefix("(?i)") for line in lines]
    # Syncthing never sends its own files, nor a path that leaves the folder.
    patterns += [".stfolder", ".stversions", ".stignore", ".syncthing.*.tmp", ".", ".."]
    assert sorted(patterns) == sorted(LOCAL_ONLY)
