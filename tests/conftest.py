import os
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis

from brain.clock import Clock
from brain.home import Home
from brain.settings import Settings
from tests.browser import chromium, client, page, web  # noqa: F401
from tests.install import Install, remove_sockets

hypothesis.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis.load_profile("seeded")


class SetTime:
    """The real time, until a test sets `at`."""

    at = None

    def __call__(self):
        return time.time() if self.at is None else self.at


@pytest.fixture(scope="session", autouse=True)
def no_sockets_left(tmp_path_factory):
    """For every state folder that a test made, in whatever way."""
    yield
    for folder, _, files in os.walk(tmp_path_factory.getbasetemp()):
        if any(name.startswith("state.db") for name in files):
            remove_sockets(Path(folder))


@pytest.fixture
def now():
    return SetTime()


@pytest.fixture
def home(tmp_path, now):
    """The parts, on a starter vault, with nothing running."""
    values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state", "TZ": "Europe/Berlin"}
    settings = Settings.of(values, tmp_path / ".env")
    return Home.open(settings, clock=Clock(settings.tz, now))


@pytest.fixture
def install(tmp_path):
    """An installation of the test's own, not yet started. Starting takes some seconds."""
    with Install(tmp_path) as install:
        yield install
        print(install.log)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("brain")) as install:
        yield install.start()


@pytest.fixture
def brain(running):
    """A running installation that a module's tests share. Leave it idle and whole."""
    start = len(running.log)
    yield running
    print(running.log[start:])
