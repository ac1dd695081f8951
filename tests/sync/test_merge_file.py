"""Joining a daily note moves none of the owner's lines."""

import json
import random
from datetime import UTC, datetime, time
from itertools import count

import pytest

from brain.sync.merge_file import Joined, join
from brain.vault.journal import AGENT
from brain.vault.markdown.daily import format_entry
from tests.sync.conftest import DAY, converge

FIRST, NOON = "\n## 08:00 [text]\nFirst\n", "\n## 12:00 [text]\nNoon\n"


def joined(base, ours, theirs, template=""):
    result = join(DAY, base and base.encode(), ours.encode(), theirs.encode(), template=template)
    assert result == Joined(result.content)
    return result.content.decode()


@pytest.mark.parametrize("base", [None, FIRST])
@pytest.mark.parametrize(
    "typed",
    [
        "# Today\n## 15:00 [[Dana]]\n# Tomorrow\n## 09:00 [[Bob]]\n",
        "# Today\n## 15:00 [meeting]\nDana\n\n\n# Tomorrow\n## 09:00 [call]\nBob\n",
        "```\n## 23:00 [text]\nAn example\n```\nAfter the code\n",
        "~~~md\n## 09:00 [a]\n## 15:00 [b]\n~~~\n",
        "<!--\n## 15:00 [text]\n-->\n",
    ],
)
def test_what_the_owner_typed_stays_as_it_is(base, typed):
    start = base or ""
    assert joined(base, start + NOON, start + typed) == start + typed + NOON


def test_code_that_the_owner_left_open_does_not_swallow_our_entry():
    assert joined(FIRST, FIRST + NOON, f"{FIRST}```\nls") == f"{FIRST}```\nls\n```\n{NOON}"


def test_entries_that_the_owner_rearranged_stay_so_on_either_side():
    late = "\n## 20:00 [text]\nLate\n"
    base, rearranged, added = FIRST + NOON, NOON + FIRST, FIRST + NOON + late
    for sides in ((rearranged, added), (added, rearranged)):
        note = joined(base, *sides)
        assert (note.replace(late, ""), note.count(late)) == (rearranged, 1)


def test_an_entry_that_we_revised_keeps_its_place():
    theirs = f"{FIRST}\n## 15:00 [plan]\nTyped between\n{NOON}"
    assert joined(FIRST + NOON, f"{FIRST}{NOON}More\n", theirs) == f"{theirs}More\n"


def test_their_line_endings_and_byte_order_mark_stay():
    theirs = "\ufeff## 13:00 [text]\r\nTheirs\r\n"
    note = joined(None, NOON, theirs)
    assert note == "\ufeff" + f"{NOON}## 13:00 [text]\nTheirs\n".replace("\n", "\r\n")


def test_properties_that_began_apart_are_joined():
    note = joined(None, f"---\ntags: [daily]\n---\n{NOON}", "---\nmood: 4\n---\nTyped\n")
    assert note == f"---\nmood: 4\ntags: [daily]\n---\nTyped\n{NOON}"


def test_a_note_that_never_had_the_template_removes_none_of_its_lines():
    template = "## Tasks\n- [ ] Stretch\n"
    assert joined(None, NOON, template, template) == template + NOON


def test_the_owners_lines_keep_their_order_whatever_they_look_like():
    dice, numbers = random.Random(1), count()

    def grown(lines):
        lines = list(lines)
        for _ in range(dice.randrange(5)):
            at, word = f"{dice.randrange(24):02}:00", f"<{next(numbers)}>"
            new = dice.choice([f"## {at} [{word}]", f"## {at} [[{word}]]", f"# {word}", word])
            lines.insert(dice.randrange(len(lines) + 1), new)
        return lines

    for _ in range(300):
        base = grown(grown([]))
        theirs, ours = grown(base), [*base, "", "## 12:00 [text]", "Ours"]
        texts = ("".join(f"{line}\n" for line in lines) for lines in (base, ours, theirs))
        lines = joined(*texts).splitlines()
        assert [line for line in lines if "<" in line] == theirs
        assert lines[lines.index("## 12:00 [text]") + 1] == "Ours"


@pytest.mark.parametrize(
    ("template", "finished"),
    [
        (
            "---\nmood:\nmade: {{time}}\n---\n# {{date}}\n## Tasks\n- [ ] \n",
            "---\nmood: good\nmade: 07:10\n---\n# 2027-01-02\n## Tasks\n- [ ] Call Dana\n",
        ),
        (
            "---\nid: <% tp.user.id() %>\n---\n# <% tp.file.title %>\n<% tp.web.daily_quote() %>\n",
            "---\nid: 17\n---\n# 2027-01-02\n> A quote\nTyped\n",
        ),
    ],
)
@pytest.mark.parametrize("is_made_earlier", [False, True])
def test_two_notes_begun_from_one_template_join(server, phone, template, finished, is_made_earlier):
    server.write(".obsidian/daily-notes.json", json.dumps({"folder": "daily", "template": "Day"}))
    server.write("Day.md", template)
    converge(server, phone)
    phone.write(DAY, finished)
    phone.push()
    if is_made_earlier:
        server.write(DAY, server.home.vault.new_daily_note(DAY, time(6, 30), None))
    entry = format_entry(datetime(2027, 1, 2, 12, tzinfo=UTC), "text", "Noon")
    server.home.writer("capture", AGENT).put_entries(DAY, {"entry:1": entry})
    converge(server, phone)
    assert (server.read(DAY), server.told) == (finished + NOON, [])
