import random
import subprocess

import pytest

from brain.channels.terminal.messages import capture
from brain.home import Home
from brain.schedule.jobs import Jobs
from brain.store.facts import Fact
from brain.store.salvage import damaged_copies
from tests.routines.test_scheduler import add

MARK = Fact[int]("mark", 0)
PAGE = 4096


def overwrite(path, offset, content):
    """In another process, since closing the file here would drop SQLite's locks on it."""
    command = ["dd", f"of={path}", "oflag=seek_bytes", f"seek={offset}", "conv=notrunc"]
    subprocess.run(command, input=content, capture_output=True, check=True)


def root_page(store, name):
    return store.value("SELECT rootpage FROM sqlite_schema WHERE name = ?", name)


@pytest.fixture
def store(home):
    add(home, say="Call Dana", every="1d")
    for number in range(30):
        capture(home, f"message {number} " * 30)
    home.store.run("PRAGMA wal_checkpoint(TRUNCATE)")
    return home.store


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_file_that_is_no_database_is_set_aside_whole(home, tmp_path, content):
    (state := tmp_path / "other").mkdir()
    (state / "state.db").write_bytes(content)
    opened = Home.open(home.settings.model_copy(update={"runtime_dir": state}))
    assert capture(opened, "hello").written
    assert [copy.read_bytes() for copy in damaged_copies(opened.store.path)] == [content]


@pytest.mark.parametrize("table", ["entries", "inbox", "journal", "facts", "sqlite_sequence"])
def test_one_bad_table_costs_no_reminder_and_no_entry_of_the_note(home, store, table):
    overwrite(store.path, (root_page(store, table) - 1) * PAGE, b"\xff" * PAGE)
    opened = Home.open(home.settings)
    note = home.vault.peek(capture(opened, "after").note)
    opened.store.verify()
    assert (note.count("[text]"), len(damaged_copies(store.path))) == (31, 1)
    assert [stored.job.text for stored in Jobs(opened.store).soonest()] == ["Call Dana"]


@pytest.mark.parametrize("seed", range(8))
def test_whichever_pages_are_bad_capture_and_search_go_on(home, store, seed):
    chance, pages = random.Random(seed), store.value("PRAGMA page_count")
    for page in chance.sample(range(pages), 6):
        overwrite(store.path, page * PAGE, chance.randbytes(PAGE))
    opened = Home.open(home.settings)
    assert home.vault.peek(capture(opened, "after").note).count("[text]") == 31
    assert opened.index.rows("SELECT path FROM notes")


def test_rows_on_both_sides_of_a_bad_page_are_kept(home, store):
    sql = "SELECT pageno, ncell FROM dbstat WHERE name = 'journal' AND pagetype = 'leaf'"
    page, lost = store.rows(sql)[3]
    rows = store.value("SELECT count(*) FROM journal")
    overwrite(store.path, (page - 1) * PAGE, b"\xff" * PAGE)
    (other := Home.open(home.settings).store).verify()
    assert rows - lost - 2 <= other.value("SELECT count(*) FROM journal") < rows


def test_a_process_that_had_the_damaged_file_open_writes_to_the_new_one(home, store):
    overwrite(store.path, (root_page(store, "outbox") - 1) * PAGE, b"\xff" * PAGE)
    (other := Home.open(home.settings).store).verify()
    MARK.set(store, 1)
    assert (MARK.get(other), len(damaged_copies(store.path))) == (1, 1)
