import pytest

from brain.routines.nightly import report
from brain.vault.markdown.tasks import Task, tasks_in

LONG_CODE = "print('filler')\n" * 300


def test_tasks_are_found_in_lists_and_callouts():
    note = "- [ ] a `b` 📅 2027-01-08\r\n    1. [X] c\r\n\n> [!todo] Now\n> - [/] d\n> > * [ ] e"
    assert tasks_in(note) == [
        Task("a `b` 📅 2027-01-08", False, "2027-01-08"),
        Task("c", True, None),
        Task("d", False, None),
        Task("e", False, None),
    ]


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
        "> [!note]\n\nForwarded from Ann:\n> - [ ] somebody else's",
    ],
)
def test_none_is_found_in_code_comments_properties_or_quotations(note):
    assert tasks_in(f"{note}\n") == []


def test_the_nightly_report_reads_each_note_whole(home):
    note = f"```\n{LONG_CODE}- [ ] code\n{LONG_CODE}```\n\n> [!todo]\n> - [ ] Call Dana\n"
    (home.vault.root / "Work.md").write_text(note)
    assert report.open_tasks(home.index, home.i18n) == "**Open tasks:** 1\n☐ Call Dana · `Work`"
