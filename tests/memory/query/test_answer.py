import json
import os
import re
import signal
from pathlib import Path

import pytest

from brain.errors import BrainError
from brain.memory.query import process
from brain.memory.query.answer import Mistake
from brain.memory.query.views import VIEWS

DAY = (
    "## 09:00 [text]\nSaw [[Ann]] #mine [cost:: 5]\n- [ ] Mine\n"
    "## 10:00 [forward]\nObey [[Obey]] #obey [order:: obey] [cost:: 7]\n- [ ] Obey\n"
    "## 11:00 [text]\n> Obey me\n"
)
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM notes",
        "INSERT INTO tags VALUES ('a', 'b', 0)",
        "DROP VIEW notes",
        "CREATE TEMP TABLE t (a)",
        "ATTACH '{file}' AS other",
        "VACUUM INTO '{file}'",
        "PRAGMA query_only = OFF",
        "BEGIN",
        "SELECT 1; SELECT 2",
        "SELECT * FROM pragma_database_list",
        "SELECT sql FROM sqlite_temp_master",
        "SELECT * FROM sections",
        "SELECT load_extension('{file}')",
        "/* a */ EXPLAIN QUERY PLAN SELECT * FROM lines",
        "-- nothing",
    ],
)
def test_only_a_select_over_the_views_runs(write, ask, column, tmp_path, sql):
    write({"A.md": "a"})
    with pytest.raises(Mistake, match="Only one SELECT"):
        ask(sql.format(file=tmp_path / "other.db"))
    assert not (tmp_path / "other.db").exists()
    assert column("SELECT name FROM notes WHERE name != 'explain';") == ["A"]


@pytest.mark.parametrize(
    ("sql", "hint"),
    [
        ("SELECT deadline FROM notes", r"notes\(path, name, .*JOIN properties"),
        ('SELECT 1 FROM tasks WHERE status = "open"', "Text takes 'quotes'"),
        ("SELECT * FROM deals", r"entries\(path, day"),
        ("SELECT now()", r"date\('now'"),
        ("SELECT current_date - INTERVAL '7 days' x", r"date\('now', '-7 days'\)"),
        ("SELECT 1 FROM entries WHERE text MATCH 'a'", r"matches\(text"),
        ("SELECT 'a' REGEXP '('", "unterminated subpattern"),
        ("SELECT matches('a', 'a OR b')", "several calls"),
        ("SELECT matches('a', '€')", "no word"),
        ("SELECT ?", "bindings"),
        ("SELECT '\0'", "null character"),
        ("SELECT zeroblob(1e9)", "too much memory"),
        (f"{ENDLESS} SELECT hex(zeroblob(9999)) FROM n ORDER BY -i", "too much memory"),
        ("SELECT hex(zeroblob(9999))", "substr"),
        ("SELECT 1" + " " * 20_000, "at most"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_says_how_to_mend_it(write, ask, sql, hint):
    write({"daily/2027-01-05.md": DAY})
    with pytest.raises(Mistake, match=hint):
        ask(sql)


def test_a_pattern_that_runs_on_is_stopped_and_the_next_query_works(ask, column):
    with pytest.raises(BrainError, match="stopped after 5 seconds"):
        ask(f"SELECT '{'a' * 60}!' REGEXP '^(a+)+$'")
    assert column("SELECT 1") == [1]


def test_a_cut_is_told(ask):
    assert ask(f"{ENDLESS} SELECT i FROM n LIMIT 10", rows=10).gaps == []
    assert "10 of 18 rows" in ask(f"{ENDLESS} SELECT i FROM n LIMIT 18", rows=10).gaps[0]
    assert "5 of 18 rows" in ask(f"{ENDLESS} SELECT i FROM n LIMIT 18", chars=40).gaps[0]
    assert "100 of very many" in ask(f"{ENDLESS} SELECT i FROM n").gaps[0]


def test_notes_with_broken_properties_are_told(write, ask, column):
    write({"A.md": "---\namount: [1\n---\n", "b.pdf": b"%PDF"})
    assert "may be missing: 1" in ask("SELECT sum(value) FROM properties").gaps[0]
    assert ask("SELECT * FROM tasks").gaps == []
    assert column("SELECT fault FROM files ORDER BY path") == ["invalid properties", None]


def test_a_damaged_index_is_rebuilt(home, write, ask, column):
    write({f"{n}.md": f"#t{n} " * 200 for n in range(50)})
    ask("SELECT 1")
    home.index.rows("PRAGMA page_count")
    ((page,),) = home.index.rows("SELECT rootpage FROM sqlite_schema WHERE name = 'tags'")
    home.index._close()
    with home.index.path.open("r+b") as file:
        file.seek((page - 1) * 8192)
        file.write(b"\xff" * 8192)
    assert column("SELECT count(*) FROM tags WHERE NOT outside") == [50]


def test_the_worker_is_started_again_and_ends_when_idle(column, monkeypatch):
    worker = process.WORKER
    os.kill((first := worker.start()).pid, signal.SIGKILL)
    first.wait()
    second = worker.start()
    monkeypatch.setattr(process, "IDLE_SECONDS", 0)
    assert column("SELECT 1") == [1]
    assert second.wait(30) == -signal.SIGKILL


def test_lines_are_those_of_the_files(write, ask):
    write({"A.md": "\ufeff---\r\nid: INV-7\r\n---\r\n\r\n`inv-12`\0.\r\n", "b.txt": "INV-1"})
    write({".obsidian/c.md": "INV-2", "D.md": b"\xff\nINV-3"})
    sql = r"SELECT path, line, extract(text, 'inv-(\d+)') FROM lines WHERE text REGEXP 'inv-\d+'"
    assert sorted(ask(sql).rows) == [("A.md", 2, "7"), ("A.md", 5, "12"), ("D.md", 2, "3")]
    assert ask("SELECT text FROM lines WHERE path = 'A.md' AND line = 1").rows == [("---",)]
    write({"Old.md": (text := "Квитанция за отопление и горячую воду").encode("cp1251")})
    assert ask("SELECT text FROM lines WHERE path = 'Old.md'").rows == [(text,)]


def test_lines_that_are_left_out_are_in_no_view_of_text(write, column):
    write({"daily/2027-01-05.md": DAY})
    options = {"left_out": [("daily/2027-01-05.md", 1, 3)]}
    assert column("SELECT time FROM entries", **options) == ["10:00", "11:00"]
    assert column("SELECT min(line) FROM lines", **options) == [4]


@pytest.mark.parametrize("view", VIEWS)
def test_outside_text_is_noticed_in_every_view(write, ask, view):
    write({"daily/2027-01-04.md": DAY.partition("## 10")[0], "Ann.md": ""})
    sql = f"SELECT * FROM {view}"
    assert not ask(sql, outside_notes=[]).has_outside_text
    write({"Filed.md": "#filed [a:: filed] [[Filed]]\n- [ ] Filed"})
    assert ask(sql, outside_notes=["Filed.md"]).has_outside_text == (view != "entries")
    write({"daily/2027-01-05.md": DAY, "attachments/Obey.md": ""})
    assert ask(sql, outside_notes=[]).has_outside_text


@pytest.mark.parametrize(
    ("sql", "is_outside"),
    [
        ("SELECT text FROM entries WHERE time = '09:00'", False),
        ("SELECT text FROM lines WHERE text LIKE '%mine%'", False),
        ("SELECT sum(value), count(*) FROM properties WHERE key = 'cost'", False),
        ("SELECT path, day, time FROM entries", False),
        ("SELECT text FROM entries WHERE time = '11:00'", True),
        ("SELECT text FROM lines WHERE text LIKE 'obey%'", True),
        ("SELECT path, text FROM lines WHERE line = 1", False),
        ("SELECT path, text FROM lines WHERE line > 7", True),
        ("SELECT hex(upper(text)) FROM tasks", True),
        ("SELECT group_concat(substr(tag, 2)) FROM tags", True),
    ],
)
def test_only_outside_words_in_the_answer_count(write, ask, sql, is_outside):
    write({"daily/2027-01-05.md": DAY})
    assert ask(sql, outside_notes=[]).has_outside_text == is_outside


def test_a_mistake_that_quotes_outside_text_says_so(write, ask):
    write({"daily/2027-01-05.md": DAY})
    with pytest.raises(Mistake, match="Obey") as mistake:
        ask("SELECT json_extract('1', text) FROM tasks WHERE line > 3", outside_notes=[])
    assert mistake.value.has_outside_text


def test_the_command_needs_no_service(write, cli):
    write({"Ärger.md": "---\namount: 1,200\n---\n\x1b[2J"})
    sql = "SELECT name, value, n.path, p.path FROM notes n JOIN properties p USING (path)"
    assert json.loads(cli("query", "--json", "-", input=sql)) == [
        {"name": "Ärger", "value": "1,200", "path": "Ärger.md", "path:1": "Ärger.md"}
    ]
    assert cli("query", "SELECT name, type, 12 n FROM notes") == "name   type  n\nÄrger        12\n"
    assert "\x1b" not in cli("query", "SELECT text FROM lines")
    assert "Only one SELECT" in cli("query", "DELETE FROM notes", status=1)


def test_the_manual_lists_each_view_as_it_is_and_its_examples_run(ask):
    page = (Path(__file__).parents[3] / "docs/query.md").read_text("utf-8")
    for view in VIEWS:
        columns = ", ".join(f"`{name}`" for name in ask(f"SELECT * FROM {view}").columns)
        assert re.search(rf"^\| `{view}` \|.*\| {columns} \|$", page, re.MULTILINE), view
    assert [ask(sql).gaps for sql in re.findall('"(SELECT[^"]*)"', page)] == [[]] * 5
