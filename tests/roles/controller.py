"""An operator's machine: a copy of the checkout, a home of its own, and SSH to the guests."""

import os
import shutil
import subprocess

from tests.roles.guest import CHECKOUT, GUESTS
from tests.roles.terminal import Terminal


def copy_checkout(target):
    """As a clone would be, with the changes that are not committed yet."""
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", CHECKOUT, target], check=True)
    subprocess.run(["git", "reset", "--quiet"], cwd=target, check=True)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, target / name)


class Controller:
    def __init__(self, home):
        self.home, self.checkout = home, home / "second-brain"
        self.inventory = self.checkout / "inventory/hosts.yml"
        copy_checkout(self.checkout)
        subprocess.run([CHECKOUT / "scripts/controller.sh"], check=True)
        for folder in (".tools", ".controller"):
            (self.checkout / folder).symlink_to(CHECKOUT / folder)
        # OpenSSH looks for its settings in the account's home, whatever HOME says.
        names = ("first", "second", "rented")
        config = "".join(f"Host {n}\nInclude {GUESTS}/{n}/ssh_config\n" for n in names)
        newcomer = f"Host rented\nBatchMode no\nIdentityFile {home}/.ssh/id_ed25519\n"
        (home / "ssh_config").write_text(newcomer + config)
        (home / "bin").mkdir()
        for program in ("ssh", "scp", "sftp"):
            shim = home / "bin" / program
            shim.write_text(f'#!/bin/sh\nexec /usr/bin/{program} -F {home}/ssh_config "$@"\n')
            shim.chmod(0o755)
        outside = ("ANSIBLE_", "MOLECULE_", "MAKE", "PYTHON", "SSH_")
        self.env = {n: v for n, v in os.environ.items() if not n.startswith(outside)} | {
            "HOME": str(home),
            "PATH": f"{home}/bin:{os.environ['PATH']}",
            "UV_CACHE_DIR": str(CHECKOUT / ".cache/uv"),
            "ANSIBLE_SSH_CONTROL_PATH_DIR": str(GUESTS),
        }

    def make(self, *words, fails=False, **env):
        options = {
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
            "text": True,
            "input": "",
        }
        done = subprocess.run(["make", *words], cwd=self.checkout, env=self.env | env, **options)
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def terminal(self, *words, **env):
        return Terminal(["make", *words], cwd=self.checkout, env=self.env | env)
