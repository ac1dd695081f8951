"""A guest that molecule booted, with the fakes brought to its loopback through SSH."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from tests.fakes.server import wait_for
from tests.roles.terminal import Terminal

CHECKOUT = Path(__file__).parents[2]
GUESTS = Path(os.environ.get("GUESTS") or "/var/tmp/brain-guests")
INVENTORY = CHECKOUT / "molecule/default/inventory"
VAULT, STATE = "/srv/brain/vault", "/var/lib/brain"
SERVICES = ("tmux", "pane", "session", "jobs", "sync", "bot")
FIRST_FAKE_PORT = 9001
FAKE_URLS = {
    name: f"http://127.0.0.1:{port}"
    for port, name in enumerate(("TELEGRAM_API_URL", "DEEPGRAM_URL", "MODEL_URL"), FIRST_FAKE_PORT)
}


def playbook(name, *arguments, inventory=INVENTORY, checkout=CHECKOUT, **variables):
    """Run a playbook as the owner would: with the project's ansible.cfg, not molecule's."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    command = [Path(sys.executable).with_name("ansible-playbook"), f"playbooks/{name}.yml"]
    return subprocess.run(
        [*command, "-i", inventory, "-e", json.dumps(variables), *arguments],
        cwd=checkout,
        env=env | {"PYTHONPATH": str(checkout / "app")},
        input="",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


class Guest:
    def __init__(self, name, telegram, deepgram, model):
        self.name, self.telegram, self.deepgram, self.model = name, telegram, deepgram, model
        folder = GUESTS / name
        self._ssh = ["ssh", "-F", folder / "ssh_config", "-S", folder / "tests.sock", name]

    def power(self, verb, cgroup=None):
        command = [CHECKOUT / "molecule/guest/guest.sh", verb, self.name]
        if cgroup:
            command = ["sh", "-c", 'echo $$ >"$0" && exec "$@"', cgroup / "cgroup.procs", *command]
        subprocess.run(command, check=True)

    def connect(self):
        self.disconnect()  # An interrupted run leaves its tunnel behind.
        fakes = (self.telegram, self.deepgram, self.model)
        # On their own ports too, for a guided deploy, which calls them from both ends.
        ports = [*enumerate(fakes, FIRST_FAKE_PORT), *((fake.port, fake) for fake in fakes)]
        options = [f"-R{port}:127.0.0.1:{fake.port}" for port, fake in ports]
        options += ["-MNf", "-oExitOnForwardFailure=yes", "-oConnectTimeout=3"]
        wait_for(lambda: _quietly(*self._ssh, *options) == 0, what="SSH")

    def forward(self, *ports):
        """Bring further ports of this machine to the guest's loopback."""
        options = [f"-R{port}:127.0.0.1:{port}" for port in ports]
        assert _quietly(*self._ssh, "-O", "forward", *options) == 0

    def disconnect(self):
        _quietly(*self._ssh, "-O", "exit")

    def reboot(self):
        self.attempt("systemctl reboot")
        wait_for(lambda: _quietly(*self._ssh, "-O", "check") != 0, 120, "the shutdown")
        self.connect()

    def attempt(self, script, root=True):
        command = [*self._ssh, "sudo bash -e" if root else "bash -e"]
        text = f"{{\n{script}\n}} </dev/null"
        return subprocess.run(command, input=text, capture_output=True, text=True, timeout=200)

    def run(self, script, root=True):
        done = self.attempt(script, root)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def terminal(self, command):
        return Terminal([*self._ssh[:-1], "-tt", self.name, command])

    def play(self, name, *arguments, **variables):
        return playbook(name, *arguments, guest_name=self.name, **variables)

    def deploy(self, *arguments, name="site", **variables):
        done = self.play(name, *arguments, **variables)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def wait(self, condition, what, seconds=120):
        """Like `wait_for`, at a pace that suits SSH."""
        return wait_for(lambda: condition() or time.sleep(0.3), seconds, what)

    def show(self, service, name):
        return self.run(f"systemctl show -P {name} brain-{service}.service")

    def pids(self):
        return {service: self.show(service, "MainPID") for service in SERVICES}

    def query(self, sql):
        return self.run(
            f'runuser -u brain -- sqlite3 -cmd ".timeout 9000" {STATE}/state.db "{sql}"'
        )

    def say(self, text):
        return self.telegram.wait_reply(self.telegram.say(text), 120)["text"]

    @property
    def daily(self):
        return self.run(f"cat {VAULT}/daily/*.md")

    @property
    def alerts(self):
        return [sent["text"] for sent in self.telegram.sent if sent["text"].startswith("brain-")]

    def is_over(self, service):
        texts = (sent["text"] for sent in self.telegram.sent)
        return any("is over now" in text and f"brain-{service}.service" in text for text in texts)


def _quietly(*command):
    nothing = subprocess.DEVNULL
    return subprocess.call(command, stdin=nothing, stdout=nothing, stderr=nothing)
