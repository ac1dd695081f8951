"""A git remote, and the devices that share it."""

import os
import re
import subprocess
import time
import unicodedata
from pathlib import Path

from brain.home import Home
from brain.settings import Settings

ENV = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "LC_ALL": "C.UTF-8"}
for role in ("AUTHOR", "COMMITTER"):
    ENV |= {f"GIT_{role}_NAME": "Owner", f"GIT_{role}_EMAIL": "owner@example.invalid"}


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "core.quotePath=false", *arguments]
    return subprocess.check_output(command, env=ENV, text=True).strip()


def make_remote(folder, branch="main"):
    git(folder.parent, "init", "-q", "--bare", "-b", branch, folder)
    return folder


def visible(root):
    """The content of every file outside the hidden folders."""
    files = []
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name[0] != "."]
        files += [Path(folder, name) for name in names if name[0] != "."]
    return {
        file.relative_to(root).as_posix(): file.read_bytes() for file in files if file.is_file()
    }


class Device:
    def __init__(self, root):
        self.root = root

    def write(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def git(self, *arguments):
        return git(self.root, *arguments)

    @property
    def files(self):
        return visible(self.root)


class Phone(Device):
    """Plain git, as obsidian-git uses it."""

    def __init__(self, root, remote):
        super().__init__(root)
        subprocess.run(["git", "clone", "-q", remote, root], env=ENV, capture_output=True)

    def push(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "From the phone")
        self.git("push", "-q", "origin", "HEAD")

    def pull(self):
        self.git("pull", "-q", "--ff-only")
        return self


class PluginPhone(Phone):
    """obsidian-git's commit-and-sync, on a disk that tells names apart by neither case nor form."""

    CONFLICTS = "conflict-files-obsidian-git.md"

    def spelling(self, path):
        def folded(name):
            return unicodedata.normalize("NFC", name).casefold()

        return next((known for known in self.files if folded(known) == folded(path)), path)

    def sync(self):
        self.write(".obsidian/workspace-mobile.json", f'{{"opened": {time.time_ns()}}}')
        self._commit()
        try:
            self.git("pull", "-q", "--no-rebase", "--no-edit")
        except subprocess.CalledProcessError:
            # Its owner takes the markers out, keeps both sides, and leaves the list lying.
            paths = self.git("diff", "--name-only", "--diff-filter=U").splitlines()
            self.write(self.CONFLICTS, "".join(f"- [[{path}]]\n" for path in paths))
            for path in filter(self.files.__contains__, paths):
                self.write(path, re.sub(r"(?m)^[<=>]{7}.*\n", "", self.read(path)))
            self._commit()
        self.git("push", "-q", "origin", "HEAD")

    def _commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "vault backup")


class Server(Device):
    """Second Brain, with no unit running."""

    def __init__(self, folder, remote, seed=False):
        super().__init__(folder / "vault")
        self.root.mkdir(parents=True, exist_ok=True)
        values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state", "TZ": "UTC"}
        values["VAULT_GIT_REMOTE"] = str(remote)
        self.home = Home.open(Settings.of(values, folder / ".env"), seed=seed)

    def sync(self, **options):
        try:
            return self.home.sync.run(**options)
        finally:
            self.home.sync.report_copies()

    @property
    def told(self):
        return [text for (text,) in self.home.store.rows("SELECT text FROM outbox ORDER BY id")]
