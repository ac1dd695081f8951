import os
from datetime import datetime

import pytest

from brain.memory.graph import Graph
from brain.memory.search.search import search
from brain.memory.upkeep import health
from brain.memory.upkeep.health_history import record_score
from brain.memory.upkeep.merging import merge_notes
from brain.memory.upkeep.tidy import tidy
from brain.vault.journal import AGENT, UPKEEP
from brain.vault.markdown.frontmatter import properties
from brain.vault.undo import reverse
from tests.bench.vaults import Writer, generate

TEXT = Writer().words(80) + "\n"


def apply(home, changeset="tidy"):
    return tidy(home.index, home.i18n, home.writer(changeset, UPKEEP))


def contact(body, **more):
    lines = "".join(f"{name}: {value}\n" for name, value in more.items())
    return f"---\ntype: contact\n{lines}---\n{body}\n"


def test_a_link_is_mended_only_where_one_note_fits(home, write):
    write(
        {
            "Dana Reyes.md": "---\naliases: [Danny, D]\n---\n",
            "x1.md": "---\naliases: [D]\n---\n# Big Plan\n",
            "C.md": "",
            "Log.md": "[[Danny]] [[old/dana-reyes#Log|her]] [p](big%20plan.md) [[D]] [[C++]] "
            "`[[Danny]]`",
        }
    )
    apply(home)
    assert home.vault.peek("Log.md") == (
        "[[Dana Reyes|Danny]] [[Dana Reyes#Log|her]] [p](x1.md) [[D]] [[C++]] `[[Danny]]`"
    )
    assert [link.target for link in health.check(home.index).broken_links] == ["D", "C++"]


def test_a_copy_is_merged_and_its_links_follow(home, write, contents):
    write({"Plan.md": TEXT, "in/Other name.md": TEXT, "A.md": "[[Plan]]", "B.md": "[[Plan]]"})
    write({"daily/2027-01-01.md": "## 09:00 [text]\n[[Other name]] ![[Other name#h]]\n"})
    before = contents()
    assert tidy(home.index, home.i18n).merged[0].paths == ("Plan.md", "in/Other name.md")
    assert contents() == before
    apply(home)
    assert home.vault.peek("Plan.md") == f"---\naliases:\n  - Other name\n---\n{TEXT}"
    assert home.vault.peek(".trash/in/Other name.md") == TEXT
    assert "[[Plan|Other name]] ![[Plan#h]]" in home.vault.peek("daily/2027-01-01.md")
    reverse(home.writer("undo", AGENT), "tidy")
    assert contents() == before


def test_two_cards_of_one_person_lose_nothing(home, write):
    write(
        {
            "business/contacts/Dana Reyes.md": contact(
                "Runs operations.", email="dana@acme.io", tags="[acme]", description="Sponsor"
            ),
            "in/Dana.md": contact(
                "Likes [tea](./Tea.md).",
                email="Dana@Acme.io",
                tags="[vip]",
                role="COO",
                description="Met in May",
            ),
            "in/Tea.md": "",
        }
    )
    (group,) = apply(home).merged
    card = home.vault.peek(group.paths[0])
    assert properties(card) == {
        **{"type": "contact", "email": "dana@acme.io", "description": "Sponsor", "role": "COO"},
        **{"tags": ["acme", "vip"], "aliases": ["Dana"]},
    }
    assert all(part in card for part in ("Runs operations.", "Met in May", "(../../in/Tea.md)"))


@pytest.mark.parametrize(
    ("files", "proposed"),
    [
        ({"a/Dana.md": contact("Lawyer"), "b/Dana.md": contact("Neighbour")}, True),
        (
            {
                "Ann Lee.md": contact("a", phone="+1 555 0100 1"),
                "Bo Lee.md": contact("b", phone="155501001"),
            },
            True,
        ),
        (
            {
                "Ann.md": contact("a", email="a@b.cd", role="CEO"),
                "Ann Lee.md": contact("b", email="a@b.cd", role="CFO"),
            },
            True,
        ),
        ({"Ann.md": contact(TEXT), "Bob.md": contact(TEXT)}, True),
        ({"Week 1.md": TEXT, "Week 2.md": TEXT}, True),
        ({"One.md": TEXT, "Two.md": f"{TEXT} and a little more"}, True),
        ({"One.md": TEXT, "One copy.md": f"---\ntier: core\n---\n{TEXT}"}, True),
        ({"One.md": TEXT, "One copy.md": TEXT, "Windows.md": "[[One copy]] [[One]]\r\n"}, True),
        ({"Ann.md": contact("a", email="none"), "Ann Lee.md": contact("b", email="none")}, False),
        ({"a/Notes.md": "Tomatoes", "b/Notes.md": "Taxes"}, False),
        ({"A.md": "", "A 1.md": "", "B.md": "## Log\n", "B copy.md": "## Log\n"}, False),
        ({"Templates/T.md": TEXT, "A.md": TEXT, "B.md": TEXT}, False),
        ({"daily/2027-01-01.md": TEXT, "daily/2027-01-02.md": TEXT}, False),
        ({"A.md": TEXT, "attachments/2027-01-01/A.md": TEXT}, False),
        ({"A.md": TEXT, "A.sync-conflict-20270101-101010-ABC.md": TEXT}, False),
    ],
)
def test_what_is_not_certain_is_left(home, write, contents, files, proposed):
    write(files)
    done = apply(home)
    assert (done.merged, bool(done.proposals)) == ([], proposed)
    assert {path: contents()[path].decode() for path in files} == files


def test_a_merge_that_was_asked_for_keeps_both_values(home, write):
    write({"A.md": contact("one", role="CEO"), "B.md": contact("two [[A]]", role="CFO")})
    assert (
        merge_notes(
            home.index,
            home.i18n,
            home.writer("merge", AGENT),
            Graph.of(home.index),
            [["A.md", "B.md"]],
        )
        == {}
    )
    assert home.vault.peek("A.md").endswith("one\n\n## Merged from B\n\n- role: CFO\n\ntwo [[A]]\n")


def test_maps_link_in_the_vaults_own_style(home, write):
    style = '{"useMarkdownLinks": true, "newLinkFormat": "relative"}'
    write({".obsidian/app.json": style, "a/One (1).md": "One", "a/Two.md": "Two"})
    assert "MOC/MOC-a.md" in apply(home).maps
    assert "- [One (1)](../a/One%20%281%29.md)" in home.vault.peek("MOC/MOC-a.md")
    assert apply(home).maps == []


def test_maps_follow_the_vault_until_the_owner_edits_one(home, write):
    card = '---\ndescription: "see [[Nowhere]] #tag"\n---\n'
    write({"a/One.md": card, "a/Two.md": "", "b/1.md": "", "b/2.md": "", "MOC/MOC-b.md": "Mine"})
    score = health.check(home.index).score
    assert apply(home).maps == ["MOC/MOC-a.md", "MOC/MOC-b-2.md"]
    assert "- [[a/One|One]]: see \\[\\[Nowhere\\]\\] \\#tag" in home.vault.peek("MOC/MOC-a.md")
    assert (health.check(home.index).score, len(health.check(home.index).orphans)) == (score, 4)
    assert [hit.path for hit in search(home.index, "one")] == ["a/One.md"]
    write({"MOC/MOC-a.md": home.vault.peek("MOC/MOC-a.md").replace("a/One|One", "Renamed")})
    edited = home.vault.peek("MOC/MOC-b-2.md") + "My line\n"
    write({"MOC/MOC-b-2.md": edited, "b/3.md": ""})
    assert [hit.snippet for hit in search(home.index, "line")] == ["My line"]
    (home.vault.root / "a/Two.md").unlink()
    assert sorted(apply(home).maps) == ["MOC/MOC-a.md", "MOC/MOC-b-3.md"]
    assert home.vault.read_bytes("MOC/MOC-a.md") is None
    assert [home.vault.peek(f"MOC/MOC-b{n}.md") for n in ("", "-2")] == ["Mine", edited]


AWKWARD = {
    "yaml.md": (b"---\na: [b\n---\n[[Danny]] needle", "invalid properties"),
    "t.md": (b"---\ncreated: {{date}}\n---\n[[Danny]] needle", "template"),
    "Templates/t.md": (b"[[Danny]] needle", "template"),
    "bom.md": (b"\xef\xbb\xbf[[Danny]] needle", "starts with a BOM"),
    "crlf.md": (b"[[Danny]]\r\nneedle", "CRLF line endings"),
    "latin.md": (b"caf\xe9 [[Danny]] needle", "not UTF-8"),
    "huge.md": (b"[[Danny]] " + b"x" * 2**21 + b" needle", "over 2 MB"),
    "vast.md": (b"x" * (2**24 + 1), "unreadable, or over 16 MB"),
    "Dana (Conflicted copy pc 202701011200).md": (b"[[Danny]] needle", "sync-conflict copy"),
}


def test_awkward_files_are_listed_and_left(home, write, contents):
    write({path: content for path, (content, _) in AWKWARD.items()})
    write({"Dana.md": "---\naliases: Danny\n---\n", "Good.md": "[[Danny]]", "schema.json": "{"})
    write({os.fsdecode(b"bad\xff.md"): "", "bomb.md": "---\na: &a [*a]\ndate: 0000-00-00\n---\n"})
    (home.vault.root / "loop").symlink_to(".")
    (home.vault.root / "self.md").symlink_to("self.md")
    os.mkfifo(home.vault.root / "pipe.md")
    before = contents()
    assert [found.path for found in apply(home).repaired] == ["Good.md"]
    assert contents() == before | {"Good.md": b"[[Dana|Danny]]"}
    skipped = dict(health.check(home.index).skipped)
    assert "line 1" in skipped.pop("schema.json")
    assert skipped == {path: why for path, (_, why) in AWKWARD.items()} | {
        "bomb.md": "invalid properties",
        "loop": "symlink",
        "self.md": "symlink",
        "bad\ufffd.md": "name is not UTF-8",
    }
    assert {hit.path for hit in search(home.index, "needle")} == set(list(AWKWARD)[:7])


def test_a_second_run_writes_nothing(home):
    generate(home.vault.root, 150, duplicates=10)
    broken = health.check(home.index).broken_links
    assert len(apply(home).merged) == 10
    assert set(health.check(home.index).broken_links) <= set(broken)
    apply(home, "again")
    assert home.writer("again", AGENT).journal.changes("again") == []


def test_health_counts_each_part_and_keeps_a_trend(home, now, write):
    assert health.check(home.index).score == 100
    card = "---\ntype: note\ndescription: d\ntags: [t]\n---\n"
    write({"A.md": f"{card}[[B]] [[Gone]] [[A]]", "B.md": "---\ntype: note\n---\n"})
    write({"attachments/x.md": "[[A]] [[Lost]]"})
    found = health.check(home.index)
    assert (found.score, found.orphans, found.broken_links) == (50, ["A.md"], [("A.md", "Gone")])
    assert found.invalid == [("B.md", "`description` is missing; `tags` is missing")]
    now.at = datetime(2027, 1, 1, 12, tzinfo=home.clock.zone).timestamp()
    record_score(home.store, found.score)
    write({"B.md": f"{card}[[A]]", "A.md": f"{card}[[B]]"})
    now.at += 86400
    trend = record_score(home.store, health.check(home.index).score)
    assert list(trend.items()) == [("2027-01-01", 50), ("2027-01-02", 100)]
