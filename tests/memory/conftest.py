import os
import subprocess

import pytest

from brain.clock import Clock
from brain.home import Home
from brain.settings import Settings
from tests.install import BRAIN


@pytest.fixture
def home(tmp_path, now):
    """On an empty vault, as the commands that stand alone open it."""
    (tmp_path / "vault").mkdir()
    values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state", "TZ": "Europe/Berlin"}
    settings = Settings.of(values, tmp_path / ".env")
    return Home.open(settings, seed=False, clock=Clock(settings.tz, now))


@pytest.fixture
def write(home):
    """Save files, given by path, as another program would."""

    def write(files):
        for path, content in files.items():
            (home.vault.root / path).parent.mkdir(parents=True, exist_ok=True)
            content = content if isinstance(content, bytes) else content.encode()
            (home.vault.root / path).write_bytes(content)

    return write


@pytest.fixture
def contents(home):
    """Every file outside the trash, by path."""

    def contents():
        files = {f.relative_to(home.vault.root).as_posix(): f for f in home.vault.root.rglob("*")}
        return {p: f.read_bytes() for p, f in files.items() if f.is_file() and p[:6] != ".trash"}

    return contents


@pytest.fixture
def cli(home, tmp_path):
    """Run `brain` with a vault and nothing else: no settings file, key or service."""
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "VAULT_PATH": str(home.vault.root)}

    def cli(*arguments, input="", status=0, **more):
        options = {"env": env | more, "cwd": tmp_path, "input": input, "text": True}
        done = subprocess.run([BRAIN, *arguments], capture_output=True, **options)
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    cli.env = env
    return cli
