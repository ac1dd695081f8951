"""These run in order against the guest that molecule has converged, and the last removes it all."""

import itertools
import time

import pytest

from tests.fakes import model as model_api
from tests.fakes.deepgram import FakeDeepgram
from tests.fakes.model import FakeModel
from tests.fakes.telegram import FakeTelegram
from tests.roles.guest import Guest


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.timeout(1200))  # Some of them deploy a whole server.


@pytest.fixture(scope="session")
def fakes():
    with FakeTelegram() as telegram, FakeDeepgram() as deepgram, FakeModel() as model:
        # The guest remembers an earlier run's messages and tool calls, and would see repeats.
        telegram._message_ids = itertools.count(int(time.time()))
        telegram._update_ids = itertools.count(int(time.time()))
        model_api._ids = itertools.count(int(time.time()))
        yield telegram, deepgram, model


@pytest.fixture(scope="session")
def first(fakes):
    guest = Guest("first", *fakes)
    guest.connect()
    yield guest
    guest.disconnect()


@pytest.fixture
def guest(first):
    since = int(time.time())
    yield first
    print(first.attempt(f"brain logs --since @{since} | tail -n 80").stdout)
