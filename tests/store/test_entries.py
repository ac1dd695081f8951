"""An entry's states, as docs/architecture.md draws them."""

import time

import pytest

from brain.channels.terminal.messages import capture
from brain.commands.retry_all import retry_all
from brain.store import retry
from brain.store.entries import Entries, EntryState
from brain.store.origin import Trust


@pytest.fixture
def entries(home):
    capture(home, "text")
    return Entries(home.store)


def fail(entries, times):
    for _ in range(times):
        entries.start_filing(1)
        entries.mark_failed(1)


def edit(entries):
    entries.add_message(1, 0, Trust.OWNER, due_at=0)


def test_an_edit_during_a_turn_needs_another(entries):
    entries.start_filing(1)
    edit(entries)
    assert entries.waiting() == []
    entries.mark_filed(1, revision=1)
    assert entries.get(1).state is EntryState.WAITING
    entries.mark_filed(1, revision=2)
    assert entries.get(1).state is EntryState.FILED


def test_after_the_last_try_only_the_owner_starts_it_again(home, entries):
    fail(entries, len(retry.DELAYS) + 1)
    entries.file_changed(1)
    assert (entries.get(1).state, entries.waiting()) == (EntryState.FAILED, [])
    assert retry_all(home.store) == 1
    assert entries.get(1).state is EntryState.WAITING


@pytest.mark.parametrize("failures", [retry.REPORT_AT, len(retry.DELAYS) + 1])
def test_nothing_but_the_nightly_pass_ends_its_hold(home, entries, failures):
    fail(entries, failures)
    before, until = entries.get(1).state, time.time() + 600
    entries.hold(1, until)
    retry_all(home.store)
    entries.excuse_failures()
    edit(entries)
    assert (entries.get(1).state, entries.get(1).due_at) == (EntryState.HELD, until)
    entries.release(1)
    assert entries.get(1).state is before
