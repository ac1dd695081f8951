from itertools import count

import pytest

from brain import commands
from brain.commands.undoing import undo
from brain.routines.earlier_merges import tell_of_earlier_merges
from brain.store.origin import ANY_TERMINAL
from brain.store.outbox import Outbox
from brain.store.requests import Requests
from brain.vault.journal import AGENT, UPKEEP
from tests.memory.upkeep.test_tidy import PHONE, TEXT, apply, contact, forget_the_journal, twice

NONE_LEFT = "No possible duplicates are left."


def messages(home):
    return [Outbox(home.store).get(n) for (n,) in home.store.rows("SELECT id FROM outbox")]


@pytest.fixture
def say(home):
    """Run a command, and return the last message that it sent."""
    keys = map(str, count())

    def say(text):
        key = next(keys)
        assert commands.submit(home, key, ANY_TERMINAL, None, text, is_press=True)
        commands.run_request(home, Requests(home.store).find(key))
        return messages(home)[-1]

    return say


def button(message, label):
    return next(f"/{each.command}" for each in message.buttons[0] if each.label == label)


def test_pairs_are_asked_about_one_at_a_time(home, write, contents, say):
    write(
        {"Dana.md": f"{PHONE}Is six.\n", "Dana's mum.md": f"{PHONE}A vet.\n", "L.md": "[[Lee P]]"}
    )
    write({"Lee.md": contact("Drums", email="l@p.io"), "Lee P.md": contact("Bass", email="l@p.io")})
    first = say("/duplicates")
    assert "Only in `Dana.md`:\n```\nIs six.\n```" in first.text
    assert "A vet." in first.text
    assert "Pairs after this one: 1." in first.text
    second = say(button(first, "Keep both"))
    assert "Drums" in second.text
    assert say(button(second, "Merge")).text == NONE_LEFT
    assert sorted(contents()) == ["Dana's mum.md", "Dana.md", "L.md", "Lee P.md"]
    assert b"Drums" in contents()["Lee P.md"]
    receipt, before = messages(home)[-2], contents()
    for spent in (first, second):
        assert "settled" in say(button(spent, "Merge")).text
    assert contents() == before
    say(button(receipt, "Undo"))
    assert "Lee.md" in contents()
    assert say("/duplicates").text == NONE_LEFT


def test_a_button_does_not_act_on_notes_that_the_owner_has_not_seen(home, write, contents, say):
    write(twice("a/Plan", "b/Plan"))
    asked = say("/duplicates")
    write({"b/Plan.md": TEXT.replace("\n", " but in June\n")})
    again = say(button(asked, "Merge"))
    assert "has changed" in again.text
    assert "but in June" in again.text
    (home.vault.root / "b/Plan.md").rename(home.vault.root / "b/June.md")
    assert "b/June.md" in say(button(again, "Merge")).text
    assert sorted(contents()) == ["a/Plan.md", "b/June.md"]


def test_a_long_difference_says_how_much_is_left_out(write, say):
    write({"A.md": PHONE + "".join(f"line {n} ```\n" for n in range(30)), "B.md": PHONE})
    assert "line 7 ```\n````\n… and 22 more lines" in say("/duplicates").text


@pytest.mark.parametrize("text", [TEXT, PHONE], ids=["text", "phone"])
@pytest.mark.parametrize("renamed", [["A"], ["A", "B"]])
@pytest.mark.parametrize("edit", ["", "More.\n"])
def test_keep_both_outlives_the_journal_renames_and_edits(
    home, write, now, say, text, renamed, edit
):
    write(twice("A", "B", text))
    say(button(say("/duplicates"), "Keep both"))
    forget_the_journal(home, now)
    for name in renamed:
        (home.vault.root / f"{name}.md").unlink()
        write({f"new/{name}{name}.md": text + edit})
        if text == TEXT:
            assert apply(home).proposals == []
    assert apply(home).proposals == []
    write(twice("C", "D", contact("", email="c@d.io")))
    assert [pair.paths for pair in apply(home).proposals] == [("C.md", "D.md")]


def test_keep_both_says_nothing_of_a_third_note(home, write, say):
    write({"Dana.md": f"{PHONE}Six", "Mum.md": f"{PHONE}A vet"})
    say(button(say("/duplicates"), "Keep both"))
    write({"Dana R.md": f"{PHONE}Likes cats"})
    assert [pair.paths[0] for pair in apply(home).proposals] == ["Dana R.md"] * 2


@pytest.mark.parametrize("by_old_version", [False, True])
def test_an_undone_merge_is_only_proposed_from_then_on(home, write, now, by_old_version):
    write(twice("Plan", "Plan copy"))
    if by_old_version:
        home.writer("tidy", UPKEEP).trash("Plan copy.md")
        undo(home, "tidy")
        apply(home, "upgraded")
    else:
        assert apply(home).merged
        undo(home, "tidy")
    forget_the_journal(home, now)
    for old, new in (("Plan", "Goal"), ("Plan copy", "Goal 1")):
        (home.vault.root / f"{old}.md").rename(home.vault.root / f"{new}.md")
    done = apply(home, "again")
    assert (done.merged, [pair.paths for pair in done.proposals]) == (
        [],
        [("Goal.md", "Goal 1.md")],
    )


def test_a_copy_taken_out_of_the_trash_by_hand_stays(home, write):
    write(twice("Plan", "Plan copy"))
    apply(home)
    (home.vault.root / ".trash/Plan copy.md").rename(home.vault.root / "Plan copy.md")
    assert apply(home, "again").merged == []


def test_earlier_merges_that_can_be_undone_are_told_once(home, write, contents, say):
    names = ["Dana.md", "Asked.md", "Emptied.md", "Agent.md", "MOC/MOC-a.md"]
    write(dict.fromkeys(names, "text") | twice("Plan", "Plan copy"))
    for changeset, path in zip(["nightly:1", "merge:1", "tidy:1"], names, strict=False):
        home.writer(changeset, UPKEEP).trash(path)
    home.writer("nightly:2", AGENT).trash("Agent.md")
    home.writer("nightly:2", UPKEEP).trash("MOC/MOC-a.md")
    (home.vault.root / ".trash/Emptied.md").unlink()
    apply(home)
    away = home.vault.root.rename(home.vault.root.with_name("away"))
    tell_of_earlier_merges(home.store, home.vault, home.i18n, home.alerts)
    away.rename(home.vault.root)
    for _ in range(2):
        tell_of_earlier_merges(home.store, home.vault, home.i18n, home.alerts)
    (told,) = messages(home)
    assert told.text.endswith("\n\n- `Dana.md`")
    say(button(told, "Undo"))
    assert "Dana.md" in contents()
