import os
import time
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.errors import BrainError
from brain.memory.search.periods import period_in
from brain.memory.search.search import search

# A Wednesday.
NOW = datetime(2027, 3, 17, 12, tzinfo=UTC).timestamp()


def paths(home, query, limit=10, **filters):
    return [hit.path for hit in search(home.index, query, limit, now=NOW, filters=filters).hits]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("We were running late", "runs"),
        ("I bought a kettle", "what did I buy"),
        ("Купили ёлку на площади", "елка"),
        ("Toplantılarda konuştuk", "toplanti"),
        ("IŞIK İstanbul'da", "ışık"),
        ("IŞIK İstanbul'da", "istanbul"),
        ("Oʻzbekiston haqida", "o'zbekistonda"),
        ("Янги китоблар", "kitob"),
        ("Звонила Дана", "Dana's"),
        ("Café au lait", "cafe"),
        ("明天去北京开会", "北京"),
        ("Evlerde", "ev"),
        ("To be or not to be", "to be"),
    ],
)
def test_words_are_found_in_any_form(home, write, text, query):
    write({"one.md": text, "two.md": "Unrelated matter"})
    assert paths(home, query) == ["one.md"]


def test_a_hit_is_a_section_or_an_entry_and_not_its_neighbour(home, write):
    write(
        {
            "Trip.md": "# Trip\nintro\n## Visas\nembassy\n```\n# no heading\nconsul\n```\n",
            "daily/2027-03-01.md": "## 09:00 [text]\nmilk\n\n## 09:05 [voice]\nembassy called\n",
        }
    )
    hits = {(hit.path, hit.heading) for hit in search(home.index, "embassy consul").hits}
    assert hits == {("Trip.md", "Visas"), ("daily/2027-03-01.md", "09:05 [voice]")}


def test_neighbours_are_never_found_or_counted_wherever_their_notes_lie(home, write):
    day = "## 09:00 [text]\nmilk\n\n## 09:05 [text]\nembassy\n\n## 09:10 [text]\nbread\n"
    paths = ["A.md", "daily/2027-03-01.md", "B.md", "daily/2027-03-02.md", "C.md"]
    for count, path in enumerate(paths, 1):
        write({path: day if path.startswith("daily") else "embassy"})
        assert [hit.snippet for hit in search(home.index, "embassy").hits] == ["embassy"] * count
        assert search(home.index, "embassy", 1).total == count


def test_the_note_of_that_name_comes_first(home, write):
    write(
        {
            "Dana Reyes.md": "---\naliases: [Danny]\n---\nRuns operations.",
            "Log.md": "Dana Reyes met Danny. Dana Reyes agreed.",
            "Empty one.md": "",
        }
    )
    assert paths(home, "dana reyes")[0] == paths(home, "Danny")[0] == "Dana Reyes.md"
    assert paths(home, "empty") == ["Empty one.md"]


def test_the_snippet_shows_the_match(home, write):
    write({"Long.md": "filler " * 3000 + "the needle is here " + "filler " * 100})
    (hit,) = search(home.index, "needle").hits
    assert "the needle is here" in hit.snippet
    assert len(hit.snippet) < 420


def test_outside_content_is_marked(home, write):
    write(
        {
            "daily/2027-03-01.md": "## 09:00 [forward]\n## Sub\nbanana\n\n## 09:01 [text]\nbanana",
            "attachments/2027-03-01/page.md": "banana",
            "Quote.md": "Ann wrote:\n> banana",
        }
    )
    own = [(hit.path, hit.heading) for hit in search(home.index, "banana").hits if not hit.quoted]
    assert own == [("daily/2027-03-01.md", "09:01 [text]")]
    assert len(search(home.index, "banana").hits) == 4


def test_filters(home, write):
    write(
        {
            "a b/One.md": "---\ntype: contact\ntags: [client/big]\ncreated: 2027-01-05\n---\ntea",
            "a bc/Two.md": "---\ncreated: 2027-03-09\n---\ntea #Clients `#client`",
        }
    )
    for query in ("type:Contact", "tag:#client", 'folder:"a b"', "until:2027-01-05"):
        assert paths(home, f"tea {query}") == paths(home, query) == ["a b/One.md"]
    assert (
        paths(home, "tea", tag="clients")
        == paths(home, "tea", since="last week")
        == ["a bc/Two.md"]
    )
    with pytest.raises(BrainError, match="since takes a day"):
        paths(home, "tea", since="whenever")


def test_last_week(home, write):
    days = ("2027-03-02", "2027-03-10", "2027-03-16")
    write({f"daily/{day}.md": "## 09:00 [text]\ndentist\n## 10:00 [text]\ngym" for day in days})
    write({"daily/2026-01-01.md": "## 09:00 [text]\nplumber"})
    assert paths(home, "dentist last week") == ["daily/2027-03-10.md"]
    assert paths(home, "what happened last week?") == ["daily/2027-03-10.md"] * 2
    assert paths(home, "вчера") == ["daily/2027-03-16.md"] * 2
    assert paths(home, "dentist on 2 March")[0] == "daily/2027-03-02.md"
    assert paths(home, "plumber last week") == ["daily/2026-01-01.md"]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("на прошлой неделе", "2027-03-08 2027-03-14"),
        ("geçen hafta", "2027-03-08 2027-03-14"),
        ("oʻtgan oyda", "2027-02-01 2027-02-28"),
        ("past 3 days", "2027-03-14 2027-03-17"),
        ("2 months ago", "2027-01-01 2027-01-31"),
        ("in December", "2026-12-01 2026-12-31"),
        ("May 8, 2023", "2023-05-08 2023-05-08"),
        ("May 2023", "2023-05-01 2023-05-31"),
        ("8 мая 2023", "2023-05-08 2023-05-08"),
        ("you may march", None),
        ("2027-13-45", None),
    ],
)
def test_periods(text, days):
    period = period_in(text, date(2027, 3, 17))
    assert (period and f"{period.first} {period.last}") == days


def test_tier_breaks_a_tie_and_hides_nothing(home, write):
    write({"A.md": "kayak hire", "B.md": "kayak hire", "C.md": "canoe, and more besides"})
    write({"D.md": "canoe kayak"})
    for old in ("A.md", "D.md"):
        os.utime(home.vault.root / old, (0, time.time() - 900 * 86_400))
    assert [(h.path, h.tier) for h in search(home.index, "hire").hits] == [
        ("B.md", "active"),
        ("A.md", "archive"),
    ]
    assert search(home.index, "canoe kayak").hits[0].path == "D.md"


def test_common_words_in_a_large_vault(home, write, monkeypatch):
    monkeypatch.setattr("brain.memory.search.spelling.COMMON_WORD_NOTES", 5)
    write({f"n{i}.md": f"project {'budget' * (i % 4 == 0)} item{i}" for i in range(40)})
    write({"Project.md": "overview", "x/last.md": "project"})
    assert paths(home, "project", limit=1) == ["Project.md"]
    assert len(paths(home, "project", limit=50)) == 42
    assert paths(home, "project budget item7")[0] == "n7.md"
    assert paths(home, "project folder:x") == ["x/last.md"]
    assert search(home.index, "project overview", 5).total == 42
    assert len(set(paths(home, "project overview", limit=50))) == 42


SYNTAX = ['"', "*", "NEAR(", " OR ", "name:", "tag:", "since:", "until:", "'", "\0", "\ud800", "%"]
SYNTAX += ["-", "sort:newest", "type:", "folder:", "k:", ">", "1 250", "c++", "北", "ﷺ", "teas"]
DATES = ["9999-12-31", "0001-01-01", "999 years ago", "last week", "tea", " "]


@given(st.lists(st.sampled_from(SYNTAX + DATES) | st.text(max_size=5)).map("".join))
def test_any_string_is_safe(home, write, caplog, query):
    write({"Tea.md": "k:: 1\ntea", "daily/2027-03-10.md": "tea"})
    assert set(paths(home, query)) <= {"Tea.md", "daily/2027-03-10.md"}
    assert "damaged" not in caplog.text


def test_a_huge_query_is_refused(home):
    with pytest.raises(BrainError, match="at most"):
        search(home.index, "a " * 10_000)
