import json
import random
from datetime import date, time

import pytest

from brain.memory.index import views
from brain.memory.index.writing.tables import TABLES

CARD = """---
Type: "[[Types/Client|client]]"
status: [Active]
amount: 1200.5
zip: 08540
big: 99999999999999999999999
paid: true
empty:
met: "[[2027-01-05]]"
tags: [Work/VIP, "#клиент", 2027]
address: {city: Köln, geo: {lat: 50}}
people:
  - "[[Dana|D]]"
  -
---
**Due Date**:: 2027-02-01
- lunch [cost:: 12.40] (with:: [[Dana]], [[Omar]]) [odd:: 12,40] `[no:: 1]` [[#a|No::b]]
> said:: hello [[Omar]] #quoted
![[photo.png]] [the plan](Some%20Plan.md#top) `[[Code]]`
"""


def test_a_card_gives_typed_rows(home, write):
    write({"crm/Acme.md": CARD, "Dana.md": "", "x/Some Plan.md": "", "photo.png": ""})
    index = home.index
    (note,) = views.notes(index, "type = 'client'")
    assert note[:5] == ("crm/Acme.md", "Acme", "crm", "client", "active")
    found = [p[1:] for p in views.properties(index, "path = ? AND key != 'tags'", note.path)]
    assert found[2:] == [
        ("amount", 1200.5, None, 0),
        ("zip", "08540", None, 0),
        ("big", "99999999999999999999999", None, 0),
        ("paid", 1, None, 0),
        ("met", "2027-01-05", None, 0),
        ("address.city", "Köln", None, 0),
        ("address.geo.lat", 50, None, 0),
        ("people", "[[Dana|D]]", None, 0),
        ("due-date", "2027-02-01", 16, 0),
        ("cost", 12.4, 17, 0),
        ("with", "[[Dana]]", 17, 0),
        ("with", "[[Omar]]", 17, 0),
        ("odd", "12,40", 17, 0),
        ("said", "hello [[Omar]] #quoted", 18, 1),
    ]
    assert [t[2:] for t in index.rows("SELECT * FROM tags WHERE path = ?", note.path)] == [
        ("work/vip", 0),
        ("клиент", 0),
        ("quoted", 1),
    ]
    sql = "SELECT target, line, label, embed, property, outside FROM links WHERE path = ?"
    assert list(map(tuple, index.rows(sql, note.path))) == [
        (None, 2, "client", 0, "type", 0),
        (None, 9, None, 0, "met", 0),
        ("Dana.md", 13, "D", 0, "people", 0),
        ("Dana.md", 17, None, 0, None, 0),
        (None, 17, None, 0, None, 0),
        (None, 18, None, 0, None, 1),
        ("photo.png", 19, None, 1, None, 0),
        ("x/Some Plan.md", 19, "the plan", 0, None, 0),
    ]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("#a/b-c_d, #Б. #y2027 #2027 #2027-01 x#no", ["a/b-c_d", "б", "y2027", "2027-01"]),
        ("#🔥 #हिंदी #工作，好", ["🔥", "हिंदी", "工作"]),
        ("# Title #yes\n## Two\n\\#no", ["yes"]),
        ("`#no`\n```\n#no\n```\n%% #hidden %% <!-- #no --> #yes", ["hidden", "yes"]),
        ("<table>\n<td>red: #f00</td>\n</table>\n\n#yes", ["yes"]),
        ("https://a.example/#no [[A #no]] [a]( #no) [[#no]]", []),
        ('<b style="color: #fff">x</b> $$ a #no $$', []),
    ],
)
def test_tags_are_those_of_prose(home, write, text, tags):
    write({"A.md": text})
    assert [tag for (tag,) in home.index.rows("SELECT tag FROM tags WHERE path = 'A.md'")] == tags


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_tasks_and_entries_know_their_place(home, write, newline):
    day = (
        "\ufeff---\na: 1\n---\n# Plan\n- [ ] Call #work ⏰ 2027-01-05 14:30 📅 2027-01-06\n"
        "## 09:14 [voice]\nMilk\n- [x] Pay\n## 10:00 [forward]\nHi [[A]]\n## 11:00 [agent]\nNoted\n"
    )
    path = "daily/2027-01-05.md"
    write({path: day.replace("\n", newline), "Templates/T.md": "---\ntype: a\n---\n- [ ] x #t"})
    call, pay = views.tasks(home.index, "path IN (?, 'Templates/T.md') ORDER BY line", path)
    assert (call.heading, call.task.line, call.task.tags) == ("Plan", 5, ("work",))
    assert (call.task.due, call.task.time) == (date(2027, 1, 6), time(14, 30))
    assert (pay.heading, pay.task.status) == ("09:14 [voice]", "done")
    assert [(e.time, e.author, e.line, e.outside) for e in views.entries(home.index)] == [
        ("09:14", "owner", 6, 0),
        ("10:00", "outside", 9, 1),
        ("11:00", "agent", 11, 0),
    ]
    assert views.links(home.index, "path = ?", path)[0][3:] == (10, "Hi [[A]]", 1)
    assert views.notes(home.index, "type = 'a'") == []
    assert home.index.rows("SELECT * FROM tags WHERE tag = 't'") == []


def test_settings_outside_the_notes_renew_the_rows(home, write):
    write({"Forms/A.md": "- [ ] one #task\n- [ ] two\n"})

    def texts():
        return [found.task.text for found in views.tasks(home.index, "path = 'Forms/A.md'")]

    assert texts() == ["one #task", "two"]
    plugin = ".obsidian/plugins/obsidian-tasks-plugin/data.json"
    write({plugin: json.dumps({"globalFilter": "#task"})})
    assert texts() == ["one"]
    write({".obsidian/templates.json": json.dumps({"folder": "Forms"})})
    assert texts() == []


def test_rows_after_many_changes_equal_those_of_a_rebuild(home, write):
    chance, index = random.Random(2), home.index
    paths = ["A.md", "x/a.md", "x/y/A.md", "x/B.md", "B", "a.md.md", "x/Ё.md", "ё.png"]
    links = ["[[A]]", "[[y/a]]", "[[B]]", "[[a.md]]", "[b](../x/B.md)", "[[ё]]", "![[Ё.png]]"]

    def rows():
        return [sorted(map(repr, map(tuple, index.rows(f"SELECT * FROM {t}")))) for t in TABLES]

    for step in range(120):
        path = chance.choice(paths)
        write({path: f"- [ ] #t{step} [n:: {step}] " + " ".join(chance.sample(links, 3))})
        if chance.random() < 0.4:
            (home.vault.root / path).unlink()
        found = rows()
        if step % 10 == 9:
            index.discard()
            assert rows() == found
