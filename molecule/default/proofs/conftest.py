"""Modules 1 to 4 run in order against the guest that molecule has converged.

The later ones boot guests of their own, and run beside those.
"""

import itertools
import subprocess
import time

import pytest

from tests.fakes import model as model_api
from tests.fakes.deepgram import FakeDeepgram
from tests.fakes.model import FakeModel
from tests.fakes.telegram import FakeTelegram
from tests.roles.controller import Controller
from tests.roles.guest import GUESTS, Guest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.timeout(1200))  # Some of them deploy a whole server.
        item.add_marker(pytest.mark.xdist_group("first" if item.path.name < "test_5" else "own"))


@pytest.fixture(scope="session")
def fakes():
    with FakeTelegram() as telegram, FakeDeepgram() as deepgram, FakeModel() as model:
        # The guest remembers an earlier run's messages and tool calls, and would see repeats.
        telegram._message_ids = itertools.count(int(time.time()))
        telegram._update_ids = itertools.count(int(time.time()))
        model_api._ids = itertools.count(int(time.time()))
        yield telegram, deepgram, model


@pytest.fixture(scope="session")
def lend_libraries(worker_id):
    """Gives a guest the libraries that converging installed. Each install would take a minute."""

    def link(source, target):
        target.mkdir(parents=True, exist_ok=True)
        if not (target / "libraries").exists():
            subprocess.run(["cp", "-al", source / "libraries", target], check=True)

    link(GUESTS / "first/root/opt/brain", kept := GUESTS / "first" / worker_id)
    return lambda guest: link(kept, GUESTS / guest.name / "root/opt/brain")


@pytest.fixture(scope="session")
def first(fakes, lend_libraries):
    guest = Guest("first", *fakes)
    guest.connect()
    yield guest
    guest.disconnect()


@pytest.fixture
def guest(first):
    since = int(time.time())
    yield first
    print(first.attempt(f"brain logs --since @{since} | tail -n 80").stdout)


@pytest.fixture(scope="module")
def boot(fakes, lend_libraries):
    """Boots a further guest by name, which lasts until the end of the module."""
    booted = []

    def boot(name):
        booted.append(guest := Guest(name, *fakes))
        guest.power("down")
        guest.power("up")
        lend_libraries(guest)
        guest.connect()
        return guest

    yield boot
    for guest in booted:
        guest.disconnect()
        guest.power("down")


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    return Controller(tmp_path_factory.mktemp("laptop"))
