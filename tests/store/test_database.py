import time
from datetime import UTC

import pytest

from brain.channels.terminal.messages import capture
from brain.clock import Clock
from brain.errors import SetupError
from brain.home import Home
from brain.routines.pruning import prune
from brain.store import Store
from brain.store.entries import Entries
from brain.store.facts import Fact
from brain.store.outbox import Outbox
from brain.store.table import KEEP_DAYS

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


def test_a_damaged_database_is_not_taken_for_an_empty_one(tmp_path):
    (tmp_path / "state.db").write_bytes(b"not a database" * 100)
    with pytest.raises(SetupError, match=r"state\.db"):
        Store(tmp_path, tmp_path / "run", Clock(UTC))
    assert (tmp_path / "state.db").read_bytes() == b"not a database" * 100


def test_pruning_drops_what_is_finished_and_keeps_what_waits(home, now):
    done, waiting = (capture(home, text).id for text in ("done", "waiting"))
    Entries(home.store).mark_filed(done, 1)
    prune(home.store)
    assert home.store.value("SELECT count(*) FROM entries") == 2

    now.at = time.time() + (KEEP_DAYS + 1) * 86400
    prune(home.store)
    assert [row["entry_id"] for row in home.store.rows("SELECT * FROM inbox")] == [waiting]
    assert home.store.rows("SELECT * FROM journal") == []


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
