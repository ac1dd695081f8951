"""Templates, filled in on Saturday 2 January 2027 at 09:05 in Tokyo."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.vault.obsidian.bases import marks_in
from brain.vault.obsidian.from_template import joined
from brain.vault.obsidian.settings import ObsidianSettings
from brain.vault.obsidian.templates import NewNote

AT = datetime(2027, 1, 2, 9, 5, tzinfo=ZoneInfo("Asia/Tokyo"))
DAILY = NewNote(ObsidianSettings(), "daily/2027-01-02.md", AT)
TITLE = 'moment(tp.file.title, "YYYY-MM-DD")'


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("{{date-1y:YYYY}} {{date+1M:MM}} {{date+1Q:M}} {{time+90m}}", "2026 02 4 10:35"),
        (
            "{{date:Z X Wo [Z]}} {{DATE +2d : LLL}}",
            "+09:00 1798848300 53rd Z January 4, 2027 9:05 AM",
        ),
        ("<% tp.file.title %> <%tp.date.now()%>", "2027-01-02 2027-01-02"),
        ("<% tp.date.now('ddd', -1) %> <% tp.date.now(format = \"MMM\"); %>", "Fri Jan"),
        ('<% tp.date.now("YYYY-MM", "P-1M") %> <% tp.date.now("YY", "-P1Y") %>', "2026-12 26"),
        ('<% tp.date.now("D", +1, tp.file.title, "YYYY-MM-DD") %>', "3"),
        ('<% tp.date.now("D MMM", "P1M", "2027-01-31 Sunday") %>', "28 Feb"),
        ('<% tp.date.yesterday() %> <% tp.date.tomorrow("D") %>', "2027-01-01 3"),
        ('<% tp.date.weekday("MM-DD", 0) %> <% tp.date.weekday("D", 7) %>', "12-27 3"),
        ("<% tp.file.creation_date() %><% tp.file.cursor(1) %>", "2027-01-02 09:05"),
        ("<% tp.file.folder() + '/' + tp.file.title %>", "daily/2027-01-02"),
        (f"<% {TITLE}.subtract(1, 'days').format('dddd') %>", "Friday"),
        (f"<% {TITLE}.startOf('isoWeek').format('D') %>", "28"),
        (f"<% {TITLE}.add(1, 'M').endOf('month').format('D') %>", "28"),
        ("<% moment('{{title}}').format('gggg-[W]ww') %>", "2027-W01"),
        ("a\n\n<%- tp.file.folder() -%>\n\nb <%_ 'c' _%> \n d", "a\ndaily\nbcd"),
    ],
)
def test_dates_and_titles_are_filled_in(template, text):
    assert DAILY.fill(template, keep_code=True) == text


@pytest.mark.parametrize(
    "code",
    [
        "<%* tR += tp.date.now() -%>",
        "<%+ tp.file.last_modified_date() %>",
        "<% await tp.web.daily_quote() %>",
        "<% __import__('os').getcwd() %>",
        "<% tp.date.now('YYYY', 99999999999) %>",
        "<% tp.date.now('YYYY', 0, 'no date') %>",
        "<% moment().add(1, 'fortnight').format('D') %>",
        "<% 'a' + 1 %>",
    ],
)
def test_anything_else_is_never_run(code):
    assert DAILY.fill(f"a {code} b", keep_code=True) == f"a {code} b"
    assert DAILY.fill(f"a {code} b", keep_code=False) == "a  b"


PIECES = ("<%", "%>", "-", "tp.date.now", "tp.date.weekday", "moment", ".add", ".format", "(", ")")
PIECES += ("'", '"D"', "1", ",", "true", "{{date", "+9999y", "}}", "\0", "\n", "tp.file.title")


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_no_template_holds_up_a_daily_note(pieces):
    assert DAILY.fill(f"<% {''.join(pieces)} %>end", keep_code=True).endswith("end")


def test_a_title_is_not_read_as_a_template():
    note = NewNote(ObsidianSettings(date_format="D.M.Y"), "People/{{date}}.md", AT)
    assert note.fill("<% tp.file.title %> {{title}} {{date}}", keep_code=False) == (
        "{{date}} {{date}} 2.1.2027"
    )


def test_a_note_is_joined_with_its_template():
    template = "---\ntags:\n  - person\nphone:\norg: []\n---\n# Ann\n\n"
    template += "## Notes\n- \n\n## Meetings\n![[M.base]]"
    note = "---\ntags: [acme]\norg: '[[Acme]]'\nrole: CTO\n---\n"
    note += "Met her.\n## Log\n- Hi\n## notes\n- Tall\n"
    assert joined(template, note) == (
        '---\ntags:\n  - person\n  - acme\nphone:\norg:\n  - "[[Acme]]"\nrole: CTO\n---\n'
        "# Ann\n\nMet her.\n\n## Notes\n\n- Tall\n\n## Meetings\n\n![[M.base]]\n\n## Log\n\n- Hi\n"
    )


@pytest.mark.parametrize(
    ("filters", "marks"),
    [
        ('note.categories.contains(link("People"))', [("categories", "[[People]]")]),
        ("""list(note["is a"]).containsAny("person", "pet")""", [("is a", "person")]),
        ('type == "person" && file.hasTag("#x")', [("type", "person"), ("", "x")]),
        ("""{or: ['file.inFolder("A/")', 'file.inFolder("B")']}""", [("", "A")]),
        ("""{and: ['!file.name.contains("T")', 'a != "b"', {not: ['c == "d"']}]}""", []),
        ('file.ext == "md" && this.kind == "x" && formula.a == "b"', []),
    ],
)
def test_what_a_base_selects_by(filters, marks):
    for base in (f"---\nfilters: {filters}", f"views:\n  - filters: {filters}"):
        assert [(mark.key, mark.value) for mark in marks_in(base)] == marks
