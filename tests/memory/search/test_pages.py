"""Counts, pages, orders, filters and backlinks."""

import json
import random
from datetime import UTC, datetime

import pytest

from brain.errors import BrainError
from brain.memory.index import views
from brain.memory.search.search import search

NOW = datetime(2027, 1, 6, 12, tzinfo=UTC).timestamp()
DECEMBER = {
    f"daily/2026-12-{day:02}.md": f"## 09:00 [text]\ngroceries {day}\n\n## 10:00 [text]\nran far"
    for day in range(1, 19)
}
CARDS = {
    "Проекты/Kitchen.md": "---\nstatus: Paused\ncategories: ['[[Projects]]']\ndue: 2027-03-20\n"
    "budget: 1200\nurgent: true\nЭтап: Смета\nnext step: buy tiles\nlead: {name: Dana}\n---\nplan",
    "Garden.md": "---\nstatus: active\ndue: 2027-04-02T09:00\nbudget: 90\n---\nplan [mood:: calm]",
    "Idea.md": "plan",
}


def paths(home, query, **options):
    return [hit.path for hit in search(home.index, query, 50, now=NOW, **options).hits]


@pytest.mark.parametrize(
    ("query", "total"),
    [
        ("groceries since:2026-12-01 until:2026-12-31", 18),
        ("groceries last month", 18),
        ("groceries in December", 19),  # A month that is named only ranks.
        ("groceries sort:oldest", 19),
        ("last month", 36),
        ("what happened in December 2026", 36),
        ("type:daily", 37),
    ],
)
def test_a_page_says_how_many_there_are(home, write, query, total):
    write(DECEMBER | {"daily/2026-10-01.md": "## 09:00 [text]\ngroceries"})
    first, rest = (search(home.index, query, n, offset=n // 5, now=NOW) for n in (4, 50))
    assert (len(first.hits), first.total, first.next_offset) == (4, total, 4)
    assert (len(rest.hits), rest.total, rest.next_offset) == (total - 10, total, None)
    assert search(home.index, query, offset=10**30, now=NOW).total == total


@pytest.mark.parametrize("query", ["tea", "tea cup", "pot jam sort:newest", "teapot last month"])
def test_pages_of_any_size_give_each_hit_once(home, write, monkeypatch, query):
    monkeypatch.setattr("brain.memory.search.spelling.COMMON_WORD_NOTES", 60)
    chance, words = random.Random(1), ["tea", "cup", "pot", "jam", "teapot", "bigteapot", "x", "y"]

    def text():
        return " ".join(chance.choices(words, k=chance.randint(1, 6)))

    write({f"n/{n}.md": f"{text()}\n# Two\n{text()}" for n in range(120)})
    write({path: f"## 09:00 [text]\n{text()}\n## 09:01 [text]\n{text()}" for path in DECEMBER})
    whole = search(home.index, query, 1000, now=NOW)
    pages = [search(home.index, query, 7, offset=n, now=NOW) for n in range(0, whole.total, 7)]
    assert len({(hit.path, hit.heading) for hit in whole.hits}) == whole.total > 80
    assert [hit for page in pages for hit in page.hits] == whole.hits
    assert {page.total for page in pages} == {whole.total}


def test_by_date_those_with_every_word_come_first(home, write):
    write({"daily/2026-05-01.md": "meeting with Dana, Dana", "daily/2026-12-30.md": "a meeting"})
    write({"Talk.md": "---\ndate: 2026-12-16\n---\nLong meeting about much else, with Dana"})
    assert paths(home, "meeting Dana sort:newest") == [
        *("Talk.md", "daily/2026-05-01.md", "daily/2026-12-30.md")
    ]
    assert paths(home, "meeting", filters={"sort": "oldest"})[0] == "daily/2026-05-01.md"
    assert search(home.index, "meeting Dana", 1).exact == 2


@pytest.mark.parametrize(
    ("wanted", "names"),
    [
        *((each, "Kitchen") for each in ("status:paused", "Status:PAUSED", "categories:projects")),
        *((each, "Kitchen") for each in ("categories:[[Projects]]", "budget:1200", "urgent:true")),
        *((each, "Kitchen") for each in ("этап:смета", '"next step":“buy tiles”', "budget:>100")),
        *((each, "Kitchen") for each in ("lead.name:dana", "folder:проекты", "due:<=2027-03")),
        *((each, "Garden") for each in ("due:2027-04-02", "mood:calm", "due:>2027-03-20")),
        ("status:*", "Garden Kitchen"),
        ("due:<2028", "Garden Kitchen"),
        ("-status:paused", "Garden Idea"),
        ("-status:* -tag:x", "Idea"),
        ("status:done", ""),
    ],
)
def test_any_property_is_a_filter(home, write, wanted, names):
    write(CARDS)
    for query in (wanted, f"plan {wanted}"):
        assert sorted(path.split("/")[-1][:-3] for path in paths(home, query)) == names.split()


def test_what_is_no_filter_is_searched_as_words_and_named(home, write):
    write(CARDS)
    found = search(home.index, "state:paused at 14:30 https://a.example std::map")
    assert found.not_filters == ["state:paused"]
    assert found.hits[0].snippet.startswith("status: Paused · categories: [[Projects]] · due: 2027")


def test_a_snippet_says_whether_it_is_whole(home, write):
    write({"Short.md": "needle", "Long.md": "needle" + " hay" * 60})
    write({"Split.md": "hay " * 499 + "\nand a needle"})
    whole = {hit.path: hit.whole for hit in search(home.index, "needle").hits}
    assert whole == {"Short.md": True, "Long.md": False, "Split.md": False}


def test_backlinks_come_with_their_lines(home, write):
    write({"p/Dana Reyes.md": "---\naliases: [DR]\n---\n[[Dana Reyes]]", "Else.md": "Dana Reyes"})
    write({"daily/2026-12-16.md": "x\nPromised [[Dana Reyes|her]] prices\n> [[Dana Reyes]] said"})
    write({"daily/2026-11-12.md": "Met [d](../p/Dana%20Reyes.md) and [[Unwritten]]"})
    for name in ('"dana reyes"', "[[Dana Reyes]]", "DR"):
        hits = search(home.index, f"linksto:{name}").hits
        assert [(hit.day, hit.heading, hit.quoted) for hit in hits] == [
            ("2026-12-16", "line 2", False),
            ("2026-12-16", "line 3", True),
            ("2026-11-12", "line 1", False),
        ]
    assert hits[0].snippet == "Promised [[Dana Reyes|her]] prices"
    assert paths(home, "met linksto:DR") == paths(home, "linksto:unwritten") != []
    with pytest.raises(BrainError, match="No note is called Nobody"):
        search(home.index, "linksto:Nobody")


def test_an_omitted_entry_is_no_hit_and_hides_no_typo(home, write):
    long = "where is the [[reciept]] " + "please " * 400 + "reciept"
    write({"daily/2027-01-06.md": f"## 09:00 [text]\nreceipt\n\n## 09:00 [text]\n{long}\n"})
    omit = views.entries(home.index)[1:]
    for query in ("reciept", "today"):
        found = search(home.index, query, now=NOW, omit=omit)
        assert ([hit.snippet for hit in found.hits], found.total) == (["receipt"], 1)
    assert search(home.index, "linksto:reciept", omit=omit).total == 0


def test_hits_from_outside_an_empty_period_are_called_that(home, write):
    write(DECEMBER)
    assert search(home.index, "groceries yesterday", now=NOW).is_period_empty
    assert not search(home.index, "groceries last month", now=NOW).is_period_empty


def test_excluded_files_rank_last(home, write):
    write({".obsidian/app.json": json.dumps({"userIgnoreFilters": ["Archive/"]})})
    write({f"Archive/Boiler {n}.md": "---\ndate: 2027-01-05\n---\nboiler" for n in range(60)})
    write({"House.md": "---\ndate: 2020-01-01\n---\nMany words, and the boiler"})
    for query in ("boiler", "boiler sort:newest", "since:2000-01-01"):
        found = search(home.index, query, now=NOW)
        assert (found.hits[0].path, found.total) == ("House.md", 61)


def test_every_file_is_found_by_its_name(home, write):
    files = ["scans/Passport_Dana.JPG", "passport.zip", "Passport.sync-conflict-20270101-1-A.md"]
    write(dict.fromkeys(files, b"\0"))
    assert sorted(paths(home, "passport")) == sorted(files)
    assert paths(home, "Passport_Dana.JPG")[0] == files[0]
    assert paths(home, "folder:scans") == paths(home, "dana since:2020-01-01") == files[:1]
    (home.vault.root / files[1]).unlink()
    assert paths(home, "zip") == []


def test_common_words_still_find_and_count_every_form(home, write, monkeypatch):
    monkeypatch.setattr("brain.memory.search.spelling.COMMON_WORD_NOTES", 5)
    notes = {f"{n}.md": "kitaplar raf" for n in range(12)}
    write(notes | {"Odd/Form.md": "kitapta", "Rare.md": "zebra raf", "Kitaplar.md": ""})
    found = search(home.index, "kitaplar")
    assert (found.hits[0].path, found.total) == ("Kitaplar.md", 14)
    assert paths(home, "kitaplar")[-1] == "Odd/Form.md"
    assert paths(home, "kitaplar folder:Odd") == ["Odd/Form.md"]
    write({f"More/{n}.md": "raf" for n in range(9)})  # Now it is in too many notes to be scored.
    pages = [search(home.index, "zebra raf", 10, offset=n) for n in (0, 10, 20)]
    listed = [hit.path for page in pages for hit in page.hits]
    assert (listed[0], len(set(listed)), pages[0].total) == ("Rare.md", 22, 22)


@pytest.mark.parametrize(
    "query",
    [
        "folder:ελλαδα",
        "folder:ΕΛΛΑΔΑ/Koln",
        "tag:cafe",
        "type:kisi",
        "sehir:lodz",
        "ŞEHİR:Łódź",
        "host:soren",
        "host:>=Sø",
        "linksto:jose",
        "linksto:soren",
        "linksto:pepe",
        "ride:バス",
        "чей:мой",
    ],
)
def test_a_filter_ignores_accents_as_words_do(home, write, query):
    properties = "type: kişi\nşehir: Łódź\nhost: '[[Søren]]'\nride: バス\nчей: мой"
    write({"Ελλάδα/Köln/A.md": f"---\n{properties}\n---\n#café [[José]]"})
    write({"José.md": "---\naliases: [Pépé]\nride: パス\nчей: мои\nhost: Al\n---\n"})
    assert set(paths(home, query)) == {"Ελλάδα/Köln/A.md"}
