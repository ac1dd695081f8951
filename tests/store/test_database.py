import pytest

from brain.errors import SetupError
from brain.home import Home
from brain.store.facts import Fact
from brain.store.outbox import Outbox

HALF = Fact[int | None]("half", None)


def test_a_failed_transaction_leaves_nothing_behind(home):
    def fail():
        with home.store.transaction():
            HALF.set(home.store, 1)
            Outbox(home.store).send(home.owners.admin, "never")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert (HALF.get(home.store), home.store.rows("SELECT * FROM outbox")) == (None, [])


def test_a_database_from_a_newer_version_is_refused(home):
    home.store.run("PRAGMA user_version = 999")
    with pytest.raises(SetupError, match="newer"):
        Home.open(home.settings)


def test_a_savepoint_takes_back_only_its_own_part(home):
    def fail():
        with home.store.savepoint():
            HALF.set(home.store, 2)
            raise KeyError

    with home.store.transaction():
        HALF.set(home.store, 1)
        with pytest.raises(KeyError):
            fail()
    assert HALF.get(home.store) == 1


def test_a_fact_keeps_a_file_name_that_is_not_utf_8(home):
    names = Fact[dict[str, list[str]]]("names", {})
    names.set(home.store, value := {"caf\udce9.md": ["caf\udce9.md"]})
    assert names.get(home.store) == value
