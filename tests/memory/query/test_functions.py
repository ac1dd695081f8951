import pytest

from brain.memory.query.amounts import number


@pytest.mark.parametrize(
    ("written", "asked"),
    [("Café", "CAFÉ"), ("Ёлка", "ёЛКА"), ("ΟΔΟΣ", "οδος"), ("Cafe\u0301", "café")],
)
def test_case_is_ignored_in_every_column_and_script(write, column, written, asked):
    note = f"---\ntype: {written}\n{written}: {written}\n---\n#{written}\n- [ ] {written}\n"
    write({f"{written}/{written}.md": note})
    places = {"notes": "name folder type", "properties": "key value", "tags": "tag"}
    for view, names in (places | {"tasks": "text"}).items():
        for name in names.split():
            for test in ("= '{}'", "IN ('{}', 'x')", "LIKE '%{}'"):
                sql = f"SELECT count(*) > 0 FROM {view} WHERE {name} {test.format(asked)}"
                assert column(sql) == [1], sql


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("date('now')", "2027-03-01"),
        ("date()", "2027-03-01"),
        ("current_date", "2027-03-01"),
        ("datetime('NOW', 'localtime', '-1 day')", "2027-02-28 00:30:00"),
        ("strftime('%m', 'now')", "03"),
        ("'date(''now'')'", "date('now')"),
        ("'2027-01-05' LIKE '2027-0_-%'", 1),
        ("'İzmir ılık' LIKE 'izmir ILIK'", 1),
        ("'a%' LIKE 'a!%' ESCAPE '!' AND NOT 'ab' LIKE 'a!%' ESCAPE '!'", 1),
        ("'a.b' LIKE '%.' OR 'ab' LIKE '%b%b'", 0),
        ("lower('ЁЖ') || upper('é')", "ёжÉ"),
        ("extract('Tel: 555', 'tel: (\\d+)')", "555"),
        ("strftime('%m-%d', p.value) FROM (SELECT '--02-29' AS value) p", "02-29"),
        ("strftime('%m', value) FROM (SELECT '1985-03-14' AS value)", "03"),
        ("0.1 + 0.2", 0.3),
        ("1e999", None),
    ],
)
def test_expressions(column, expression, value):
    assert column(f"SELECT {expression}") == [value]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("$1,200.50", 1200.5),
        ("1 200,50 €", 1200.5),
        ("1.200.300", 1200300),
        ("12,50,000", 1250000),
        ("12,40", 12.4),
        ("0.125", 0.125),
        ("$.50", 0.5),
        ("paid -€5", -5),
        ("B-12", 12),
        ("free", None),
    ],
)
def test_amounts(text, amount):
    assert number(text) == amount


def test_sums_read_amounts_that_are_text_and_say_so(write, ask, column):
    amounts = ["100", "1,200", '"2.125"', "€0.10", "unknown"]
    write({f"{n}.md": f"---\namount: {amount}\n---\n" for n, amount in enumerate(amounts)})
    found = ask("SELECT sum(value), avg(value), total(value) FROM properties")
    assert found.rows == [(1302.225, 325.55625, 1302.225)]
    assert "text, not numbers: 3" in found.gaps[0]
    assert column("SELECT CAST(p.value AS REAL) FROM properties p WHERE path = '1.md'") == [1200]
    window = "OVER (ORDER BY path ROWS 1 PRECEDING) FROM properties LIMIT 2"
    assert column(f"SELECT sum(value) {window}") == [100, 1300]
    assert ask("SELECT sum(line), total(line), avg(line) FROM tasks").rows == [(None, 0, None)]


@pytest.mark.parametrize(
    ("words", "found", "missed"),
    [
        ("groceries", "At the GROCERY.", "The grocer"),
        ("contract", "Two contracts", "Control"),
        ("plant", "Planted", "A plantation"),
        ("party", "Parties", "A partition"),
        ("buy milk", "Milk, bought", "Milk"),
        ("продукты", "Нет продуктов", "Продукция"),
        ("toplantı*", "Toplantısında", "Toplam"),
        ("cafe", "Café", "Cafeteria"),
        ("会议", "明天开会议了", "会"),
        ("C++", "In C++.", "In C."),
        ("1,250.00", "Paid 1 250 €", "Paid 250 for 1"),
        ("profile", "getUserProfile", "Profit"),
    ],
)
def test_words_match_in_any_form_and_no_others_do(write, column, words, found, missed):
    path, heading = "2027-01-01.md", "## 09:00 [text]\n"
    write({path: heading + found, "2027-01-02.md": heading + missed})
    assert column(f"SELECT path FROM entries WHERE matches(text, '{words}')") == [path]
    assert column(f"SELECT path FROM notes WHERE note_matches(path, '{words}')") == [path]
