from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.commands.undoing import undo
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT
from brain.vault.obsidian.tasks_plugin import Symbol, TaskSettings
from brain.vault.tasks import Status, lines
from brain.vault.tasks.editor import TaskChanged, TaskEditor
from brain.vault.tasks.read import DEFAULTS, task_in, tasks_in
from brain.vault.tasks.recurrence import UnknownRule, recurrence

TODAY = date(2027, 1, 4)
DONE = "✅ 2027-01-04"


def tick(home, note, which=0):
    (home.vault.root / "A.md").write_bytes(note.encode())
    TaskEditor(home.writer("test:1", AGENT), TODAY).tick("A.md", tasks_in(note)[which].key)
    return home.vault.read_bytes("A.md").decode()


@pytest.mark.parametrize(
    ("note", "ticked"),
    [
        ("\ufeff- [ ] A", f"\ufeff- [x] A {DONE}"),
        (
            "\ufeff- [ ] A 🔁 every day 📅 2027-01-01\n",
            "\ufeff- [ ] A 🔁 every day 📅 2027-01-02\n"
            f"- [x] A 🔁 every day 📅 2027-01-01 {DONE}\n",
        ),
        ("> 1. [/] A  #b ^id\r\nC\n", f"> 1. [x] A  #b {DONE} ^id\r\nC\n"),
        ("* [ ] A (due:: 2027-01-01)", "* [x] A (due:: 2027-01-01)  [completion:: 2027-01-04]"),
        (
            "- [ ] A 🆔 a1 🔁 every week 🛫 2027-01-01 📅 2027-01-03 ^b\r\n",
            "- [ ] A 🔁 every week 🛫 2027-01-08 📅 2027-01-10\r\n"
            f"- [x] A 🆔 a1 🔁 every week 🛫 2027-01-01 📅 2027-01-03 {DONE} ^b\r\n",
        ),
        (
            "- [ ] A (@2027-01-04 09:00 🔁every monday)",
            "- [ ] A (@2027-01-11 09:00 🔁every monday)\n"
            f"- [x] A (@2027-01-04 09:00 🔁every monday) {DONE}",
        ),
        (
            "- [ ] A 🔁 every day for 2 times 📅 2027-01-04",
            "- [ ] A 🔁 every day for 1 times 📅 2027-01-05\n"
            f"- [x] A 🔁 every day for 2 times 📅 2027-01-04 {DONE}",
        ),
        ("B\n- [ ] A 🏁 delete\nC", "B\nC"),
        ("- [ ] A 🔁 often", f"- [x] A 🔁 often {DONE}"),
    ],
)
def test_a_tick_changes_only_its_lines_and_undoes(home, note, ticked):
    assert tick(home, note) == ticked
    undo(home, "test:1")
    assert home.vault.read_bytes("A.md") == note.encode()


def test_twins_are_told_apart_by_their_place_or_not_at_all(home):
    note = "# Mon\n- [ ] Run\n# Tue\n- [ ] Run\n- [ ] Run\n"
    monday, tuesday, _ = tasks_in(note)
    (home.vault.root / "A.md").write_text("# Tue\n- [ ] Run\n# Mon\n- [ ] Run\n")
    editor = TaskEditor(home.writer("test:1", AGENT), TODAY)
    editor.tick("A.md", monday.key)
    assert home.vault.peek("A.md") == f"# Tue\n- [ ] Run\n# Mon\n- [x] Run {DONE}\n"
    with pytest.raises(TaskChanged):
        editor.tick("A.md", tuesday.key)


@pytest.mark.parametrize(
    ("rule", "day", "following"),
    [
        ("every month", "2027-01-31", "2027-02-28"),
        ("every month on the 31st", "2027-01-31", "2027-03-31"),
        ("every month on the last", "2027-01-31", "2027-02-28"),
        ("every month on the 2nd last Friday", "2027-01-22", "2027-02-19"),
        ("every weekday", "2027-01-08", "2027-01-11"),
        ("every 2 weeks on Monday, Friday", "2027-01-08", "2027-01-18"),
        ("every April and December on the 1st and 24th", "2027-04-24", "2027-12-01"),
        ("Every Year", "2028-02-29", "2029-02-28"),
        ("every day until January 9, 2027", "2027-01-08", "2027-01-09"),
        ("every day until 2027-01-09", "2027-01-09", "None"),
        ("every year", "9999-01-01", "None"),
    ],
)
def test_the_next_day(rule, day, following):
    assert str(recurrence(rule).after(date.fromisoformat(day))) == following


@pytest.mark.parametrize("rule", ["", "every", "daily", "every 0 days", "every day until soon"])
def test_an_unknown_rule(rule):
    with pytest.raises(UnknownRule):
        recurrence(rule)


def test_the_vaults_own_statuses_and_settings_hold():
    own = (Symbol("!", "TODO", "d"), Symbol("d", "DONE", "!"), *DEFAULTS.symbols)
    settings = replace(TaskSettings(), symbols=own, set_done=False, set_created=True)
    task = task_in("- [!] A 🔁 every week when done ⏳ 2026-05-01", settings)
    assert lines.ticked(task, settings, TODAY) == task.source.replace("!", "d")
    assert lines.following(task, settings, TODAY) == (
        "- [!] A 🔁 every week when done ➕ 2027-01-04 ⏳ 2027-01-11"
    )


FIELDS = [
    "📅 2027-02-01",
    "⏳ 2027-01-02",
    "⏫",
    "#tag",
    "⏰ 2027-01-02 09:00",
    "[due:: 2027-03-01]",
]


@given(
    st.text("ab é[]#", min_size=1).filter(str.strip), st.lists(st.sampled_from(FIELDS), unique=True)
)
def test_a_task_keeps_its_key_through_a_tick_and_comes_back_as_it_was(words, fields):
    task = task_in(" ".join(["- [ ]", words.strip(), *fields]))
    done = task_in(lines.ticked(task, DEFAULTS, TODAY))
    assert (done.key, done.status, done.completed) == (task.key, Status.DONE, TODAY)
    assert lines.reopened(done, DEFAULTS) == task.source


def test_a_task_on_the_calendar_s_last_day_is_refused_a_later_one(home):
    (home.vault.root / "A.md").write_text(note := "- [ ] Some day 📅 9999-12-31\n")
    with pytest.raises(VaultError, match="outside the years"):
        TaskEditor(home.writer("test:1", AGENT), TODAY).put_off("A.md", tasks_in(note)[0].key)
    assert home.vault.peek("A.md") == note


def test_a_task_that_moves_to_another_folder_keeps_its_relative_links(home):
    note = "- [ ] Ask [Bo](../people/Bo%20Park.md), [[./Plan#Cost]] and [[Ann]]\n"
    writer = home.writer("test:1", AGENT)
    writer.create("daily/A.md", note)
    writer.create("projects/home/B.md", "")
    TaskEditor(writer, TODAY).move("daily/A.md", tasks_in(note)[0].key, "projects/home/B.md")
    moved = "[Bo](../../people/Bo%20Park.md), [[../../daily/Plan#Cost]] and [[Ann]]\n"
    assert home.vault.peek("projects/home/B.md").endswith(moved)
