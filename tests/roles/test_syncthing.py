"""Two real Syncthings on loopback, both with the role's settings, which call nobody else."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from jinja2 import StrictUndefined, Template

from brain.routines.chat_copy.other_copies import other_copies
from brain.sync.repository.local_only import LOCAL_ONLY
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

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def run(self, *arguments):
        command = ["syncthing", *arguments, "--home", self.folder]
        return subprocess.check_output(command, env=self.env, text=True)

    @contextmanager
    def running(self, other, calls, accepts=True):
        template = Template(
            (ROLE / "templates/config.xml.j2").read_text(), undefined=StrictUndefined
        )
        config = template.render(
            brain_vault_path=self.root,
            syncthing_devices={"Ann's <phone>": other.id},
            syncthing_home=self.folder,
            syncthing_address="127.0.0.1",
            syncthing_port=self.port,
        )
        if calls:
            config = config.replace("dynamic", f"tcp://127.0.0.1:{other.port}")
        if not accepts:
            config = config.replace('id="second-brain"', 'id="another"')
        self.config = config
        (self.folder / "config.xml").write_text(config)
        command = ["syncthing", "serve", "--no-restart", "--no-upgrade", "--home", self.folder]
        with (
            (self.folder / "log").open("w") as file,
            subprocess.Popen(command, env=self.env, stdout=file) as process,
        ):
            try:
                wait_for(lambda: "TCP listener" in self.log, 60)
                yield
            finally:
                process.terminate()
                print(self.log)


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


def test_a_device_is_a_copy_only_as_of_when_it_had_all_the_notes(home, tmp_path):
    server = Syncthing(home.vault.root, tmp_path / "server")
    phone = Syncthing(tmp_path / "notes", tmp_path / "phone")

    def had_all_at():
        time.sleep(0.2)
        [copy] = other_copies(home.settings, home.store)
        assert copy.place == "Syncthing (Ann's <phone>)"
        return copy.at

    with server.running(phone, calls=False):
        (tmp_path / "syncthing.xml").write_text(server.config)
        wait_for(lambda: "initial scan" in server.log and (server.folder / "api.sock").exists())
        assert had_all_at() is None
        with phone.running(server, calls=True, accepts=False):
            wait_for(lambda: "Established secure connection" in server.log)
            assert had_all_at() is None

        began = time.time()
        with phone.running(server, calls=True):
            wait_for(lambda: (had_all_at() or 0) > began, 90)
            assert phone.files == server.files
        wait_for(lambda: had_all_at() == had_all_at())
        assert began - 1 < had_all_at() < time.time()

        server.write("Missed.md", "From last week\n")
        os.utime(server.root / "Missed.md", (week_ago := int(began) - 7 * 86400,) * 2)
        wait_for(lambda: had_all_at() == week_ago, 90)
    assert had_all_at() is None


def test_syncthing_and_git_leave_out_the_same_files():
    lines = (ROLE / "files/stignore").read_text().splitlines()[1:]
    patterns = [line.removeprefix("(?d)").removeprefix("(?i)") for line in lines]
    # Syncthing never sends its own files, nor a path that leaves the folder.
    patterns += [".stfolder", ".stversions", ".stignore", ".syncthing.*.tmp", ".", ".."]
    assert sorted(patterns) == sorted(LOCAL_ONLY)
