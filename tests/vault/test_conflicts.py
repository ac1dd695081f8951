"""Which names are those of conflict copies."""

import pytest

from brain.vault.conflicts import is_conflict_copy


@pytest.mark.parametrize(
    "name",
    [
        "Plan (conflict 2027-01-02 0914)-2.md",
        "Plan.sync-conflict-20270102-091400-ABCDEFG.md",
        "Plan (Conflicted copy iPhone 202701020914).md",
        "Plan (Dana's MacBook (2)'s conflicted copy 2027-01-02).md",
        "Plan (conflicted copy 2027-01-02 091400).md",
    ],
)
def test_a_program_s_copy_is_known(name):
    assert is_conflict_copy(f"projects/{name}")


@pytest.mark.parametrize(
    "name", ["Cyprus (conflict 1974).md", "Act two (conflict 1).md", "Fix a conflicted copy.md"]
)
def test_the_owner_s_note_about_a_conflict_is_no_copy(name):
    assert not is_conflict_copy(name)
