import time

import pytest

from brain.channels.terminal.messages import capture
from brain.errors import SetupError
from brain.store import Store, outbox
from brain.store.pruning import KEEP_DAYS, prune


def test_a_failed_transaction_leaves_nothing_behind(home):
    def fail():
        with home.store.transaction():
            home.store.remember("half", 1)
            outbox.send(home.store, home.admin, "never")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert (home.store.recall("half"), home.store.rows("SELECT * FROM outbox")) == (None, [])


def test_a_database_from_a_newer_version_is_refused(home):
    home.store.run("PRAGMA user_version = 999")
    with pytest.raises(SetupError, match="newer"):
        Store.open(home.settings)


def test_a_damaged_database_is_not_taken_for_an_empty_one(tmp_path):
    (tmp_path / "state.db").write_bytes(b"not a database" * 100)
    with pytest.raises(SetupError, match=r"state\.db"):
        Store(tmp_path, tmp_path / "run")
    assert (tmp_path / "state.db").read_bytes() == b"not a database" * 100


def test_pruning_drops_what_is_finished_and_keeps_what_waits(home):
    done, waiting = (capture(home, text)["id"] for text in ("done", "waiting"))
    home.store.update("entries", done, filed=1)
    prune(home.store, time.time())
    assert home.store.value("SELECT count(*) FROM entries") == 2

    prune(home.store, time.time() + (KEEP_DAYS + 1) * 86400)
    assert [row["entry_id"] for row in home.store.rows("SELECT * FROM inbox")] == [waiting]
    assert home.store.rows("SELECT * FROM journal") == []
