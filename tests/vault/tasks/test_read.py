import json
from datetime import date, datetime

import pytest

from brain.memory.index import views
from brain.vault.obsidian import tasks_plugin
from brain.vault.tasks.read import checkboxes_in, tasks_in

LONG_CODE = "print('filler')\n" * 300


def test_tasks_are_found_in_lists_and_callouts():
    note = "- [ ] a `b` 📅 2027-01-08\r\n    1. [X] c\r\n\n> [!todo] Now\n> - [/] d\n> > * [ ] e"
    assert [(t.line, t.text, t.status, t.due) for t in tasks_in(f"\ufeff---\n---\n{note}")] == [
        (3, "a `b`", "open", date(2027, 1, 8)),
        (4, "c", "done", None),
        (7, "d", "open", None),
        (8, "e", "open", None),
    ]


@pytest.mark.parametrize(
    "fields",
    [
        "🆔 a1 ⛔ b,c ⏫ 🔁 every week 🛫 2027-01-01 ⌛\ufe0f2027-01-02"
        " #x 🗓 2027-01-03 ✅ 2027-01-04",
        "#x [priority:: high], [repeat:: every week]  (start:: 2027-01-01) [scheduled::2027-01-02]"
        " [due:: [[2027-01-03]]] [completion:: 2027-01-04] ^block",
    ],
)
def test_both_spellings_give_one_task(fields):
    (task,) = tasks_in(f"- [x] Pay ✅ Ann {fields}")
    assert (task.text, task.tags) == ("Pay ✅ Ann #x", ("x",))
    assert (task.priority, task.repeat) == ("high", "every week")
    assert [day.day for day in (task.start, task.scheduled, task.due, task.completed)] == [
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize("line", ["- [ ] a 📅 2027-01-03 or so", "- [ ] a 📅 2027-02-30"])
def test_a_date_amid_the_words_or_off_the_calendar_is_none(line):
    assert tasks_in(line)[0].due is None


@pytest.mark.parametrize(
    "words",
    [
        "Call Ann ⏰ 2027-01-05 14:30 📅 2027-01-09",
        "Call Ann 📅 2027-01-05 ⏰ 14:30",
        "Call Ann 📅 2027-01-05 14:30",
        "Call (@2027-01-05 14:30) Ann",
        "Call Ann (@[[2027-01-05]] 2:30 pm 🔁every monday)",
        "Call Ann [reminder:: 2027-01-05 14:30]",
        "Call Ann [due:: 2027-01-05T14:30]",
        "Call Ann @{2027-01-05} @@{14:30}",
    ],
)
def test_a_time_is_read_in_each_spelling(words):
    (task,) = tasks_in(f"- [ ] {words}")
    assert (task.text, task.at) == ("Call Ann", datetime.fromisoformat("2027-01-05 14:30"))


def test_the_plugins_settings_are_followed(home):
    statuses = [{"symbol": "d", "type": "DONE"}, {"symbol": "i", "type": "NON_TASK"}, 7]
    data = {
        "globalFilter": "#task",
        "statusSettings": {"customStatuses": statuses},
        "useFilenameAsScheduledDate": True,
        "filenameAsDateFolders": None,
    }
    (file := home.vault.root / tasks_plugin.FILE).parent.mkdir(parents=True)
    file.write_text(json.dumps(data))
    note = "- [d] #task a\n- [i] #task b\n- [?] c #task 📅 2027-03-01\n- [ ] milk\n- [-] #task e"
    tasks = tasks_in(note, home.vault.settings.tasks, "log/20270105 notes.md")
    assert [(task.text, task.status, str(task.day)) for task in tasks] == [
        ("a", "done", "2027-01-05"),
        ("c", "open", "2027-03-01"),
        ("e", "cancelled", "2027-01-05"),
    ]
    boxes = checkboxes_in(note, home.vault.settings.tasks)
    assert [box.text for box in boxes] == ["a", "c", "milk", "e"]


def test_the_owners_own_quotations_and_callouts_hold_tasks():
    note = "> - [ ] a\n\n## 09:14 [text]\nHi\n\n> [!todo]\n> - [ ] b\n\n> Ann wrote\n> - [ ] c"
    assert [task.text for task in tasks_in(note)] == ["a", "b"]


@pytest.mark.parametrize(
    "note",
    [
        f"```\n{LONG_CODE}- [ ] code\n{LONG_CODE}```",
        "~~~\n- [ ] never closed",
        "Text\n\n    - [ ] indented code",
        "> [!note]\n> ```\n> - [ ] code in a callout\n> ```",
        "%%\n- [ ] comment\n%%",
        "<!--\n- [ ] comment\n-->",
        "---\nlist:\n- [ ] property\n---",
        "## 09:14 [forward from: Ann]\n> [!todo]\n> - [ ] somebody else's",
        "- [ ] \n- [a](https://example.com)\nText [ ] text",
    ],
)
def test_none_is_found_in_code_comments_properties_or_quotations(note):
    assert tasks_in(f"{note}\n") == []


def test_the_index_reads_each_note_whole(home):
    note = f"```\n{LONG_CODE}- [ ] code\n{LONG_CODE}```\n\n> [!todo]\n> - [ ] Call Dana\n"
    (home.vault.root / "Work.md").write_text(note)
    assert [placed.task.text for placed in views.tasks(home.index)] == ["Call Dana"]
