import os
from datetime import datetime

import pytest

from brain.commands.undoing import undo
from brain.memory.graph import Graph
from brain.memory.search.search import search
from brain.memory.upkeep import health
from brain.memory.upkeep.health_history import record_score
from brain.memory.upkeep.merging import merge_notes
from brain.memory.upkeep.tidy import tidy
from brain.routines.pruning import prune
from brain.vault.journal import AGENT, UPKEEP, Journal
from brain.vault.markdown.frontmatter import properties
from brain.vault.schema import BUILT_IN
from tests.bench.vaults import Writer, generate

TEXT = Writer().words(80) + "\n"


def apply(home, changeset="tidy"):
    return tidy(home.index, home.i18n, home.writer(changeset, UPKEEP))


def forget_the_journal(home, now):
    for _ in range(100):
        now.at = home.clock.now() + 86400
        prune(home.store, home.vault)
    assert Journal(home.store).recent(1) == []


def contact(body, **more):
    lines = "".join(f"{name}: {value}\n" for name, value in more.items())
    return f"---\ntype: contact\n{lines}---\n{body}\n"


def file_as_agent(home, cards):
    for path, text in cards.items():
        home.writer("turn:1", AGENT).create(path, text)


def test_a_link_is_mended_only_where_one_note_fits(home, write):
    write(
        {
            "Dana Reyes.md": "---\naliases: [Danny, D]\n---\n",
            "x1.md": "---\naliases: [D]\n---\n# Big Plan\n",
            "C.md": "",
            "Log.md": "[[Danny]] [[dana-reyes#Log|her]] [[big plan]] [[D]] [[C++]] `[[Danny]]`",
        }
    )
    apply(home)
    assert home.vault.peek("Log.md") == (
        "[[Dana Reyes|Danny]] [[Dana Reyes#Log|her]] [[x1|big plan]] [[D]] [[C++]] `[[Danny]]`"
    )
    assert [link.target for link in health.check(home.index).broken_links] == ["D", "C++"]


@pytest.mark.parametrize(
    ("link", "other"),
    [
        ("![[Clients/Beta/Contract]]", "Clients/Acme/Contract.md"),
        ("[return](Taxes/2027/Return.md)", "Taxes/2026/Return.md"),
        ("[readme](../other-repo/README.md)", "README.md"),
        ("[[./Plan]]", "Work/Plan.md"),
        ("![[attachments/2026-12-01/Invoice.pdf]]", "attachments/2026-11-01/Invoice.pdf"),
        ("![[scan-1.pdf]]", "Scan 1.pdf"),
        ("[p](big-plan.md)", "Big plan.md"),
        ("[[2027-01-05]]", "2027_01_05.md"),
        ("[[O-]]", "O.md"),
        ("[[big-plan]]", "Templates/Big plan.md"),
    ],
)
def test_a_link_that_says_which_file_it_means_is_only_reported(home, write, link, other):
    write({"Log.md": link, other: "Another one"})
    assert apply(home).repaired == []
    assert home.vault.peek("Log.md") == link
    assert [broken.path for broken in health.check(home.index).broken_links] == ["Log.md"]


def test_an_undone_repair_is_not_made_again(home, write, now):
    write({"Big plan.md": "", "Log.md": "[[big-plan]]"})
    assert len(apply(home).repaired) == 1
    undo(home, "tidy")
    forget_the_journal(home, now)
    (home.vault.root / "Log.md").rename(home.vault.root / "Diary.md")
    assert apply(home, "again").repaired == []


def test_excluded_files_are_left_alone(home, write, contents):
    write({".obsidian/app.json": '{"userIgnoreFilters": ["Archive/"]}'})
    write({"Archive/A.md": TEXT, "Archive/A copy.md": TEXT, "Archive/Old plan.md": "[[big-plan]]"})
    write({"Big plan.md": "[[old-plan]]", "B.md": TEXT})
    before, done = contents(), apply(home)
    assert (contents(), done.proposals, done.orphans) == (before, [], ["B.md", "Big plan.md"])
    assert health.check(home.index).broken_links == [("Big plan.md", "old-plan")]


@pytest.mark.parametrize(
    "copy", ["Plan copy", "Plan 1", "Plan (2)", "Plan - Copy (2)", "Copy of Plan", "Plan — копия"]
)
def test_a_copy_is_merged_and_its_links_follow(home, write, contents, copy):
    write({"Plan.md": TEXT, f"{copy}.md": TEXT})
    write({"daily/2027-01-01.md": f"## 09:00 [text]\n[[{copy}]] ![[{copy}#h]]\n"})
    before = contents()
    assert tidy(home.index, home.i18n).merged[0].paths == ("Plan.md", f"{copy}.md")
    assert contents() == before
    apply(home)
    assert home.vault.peek("Plan.md") == home.vault.peek(f".trash/{copy}.md") == TEXT
    assert f"[[Plan|{copy}]] ![[Plan#h]]" in home.vault.peek("daily/2027-01-01.md")
    undo(home, "tidy")
    assert contents() == before


def test_several_copies_are_merged_in_one_run(home, write, contents):
    write(dict.fromkeys(["Plan.md", "Plan copy.md", "Plan copy 2.md", "Plan copy copy.md"], TEXT))
    assert (len(apply(home).merged), list(contents())) == (3, ["Plan.md"])


DANA = contact("Runs operations.", email="dana@acme.io", tags="[acme]", description="Sponsor")


def test_two_cards_that_the_agent_made_of_one_person_lose_nothing(home):
    more = {"email": "Dana@Acme.io", "tags": "[vip]", "role": "COO", "description": "Met in May"}
    second = contact("Likes [tea](./Tea.md).", **more)
    cards = {"business/contacts/Dana Reyes.md": DANA, "in/dana-reyes.md": second, "in/Tea.md": ""}
    file_as_agent(home, cards)
    (pair,) = apply(home).merged
    card = home.vault.peek(pair.paths[0])
    assert properties(card) == {
        **{"type": "contact", "email": "dana@acme.io", "description": "Sponsor", "role": "COO"},
        "tags": ["acme", "vip"],
    }
    assert all(part in card for part in ("Runs operations.", "Met in May", "(../../in/Tea.md)"))


@pytest.mark.parametrize(
    ("cards", "owners"),
    [
        ({"a/Dana.md": DANA, "b/Dana Reyes.md": DANA}, {}),
        ({"a/Dana.md": DANA}, {"b/Dana.md": DANA}),
        ({"a/Dana.md": DANA, "b/Dana.md": DANA}, {"b/Dana.md": f"{DANA}The daughter\n"}),
        (dict.fromkeys(["a/Dana.md", "b/Dana.md"], contact("", phone="+1 555 0100 1")), {}),
        (dict.fromkeys(["a/Deal.md", "b/Deal.md"], DANA.replace("contact", "crm")), {}),
        ({f"{n}/Al.md": contact("", email="a@b.cd", size=f"{{shoe: {n}}}") for n in (31, 44)}, {}),
    ],
)
def test_other_cards_of_the_agents_are_only_proposed(home, write, cards, owners):
    file_as_agent(home, cards)
    write(owners)
    done = apply(home)
    assert (done.merged, len(done.proposals)) == ([], 1)


QUERY = (
    "```dataview\nTABLE day, topic\nFROM meetings\nWHERE contains(people, this.file.link)\n```\n"
)
PHONE = contact("", phone="+1 555 0100 1")


def twice(first, second, text=TEXT):
    return {f"{first}.md": text, f"{second}.md": text}


@pytest.mark.parametrize(
    ("files", "proposed"),
    [
        (twice("Clients/Acme/Onboarding", "Clients/Beta/Onboarding"), True),
        (twice("Runs/2026/Week 1", "Runs/2027/Week 1"), True),
        (twice("Rent/January", "Rent/February"), True),
        (twice("Plan", "Inbox/Plan copy"), True),
        (twice("Plan", "Plan old"), True),
        (twice("Apollo", "Apollo 11"), True),
        (twice("Lecture", "Lecture 2"), True),
        (twice("Budget", "Budget (2027)"), True),
        (twice("Plan copy", "Plan copy 2"), True),
        (twice("Week 1", "Week 2"), True),
        (twice("Week", "Week 1") | {"Week 2.md": "Rest"}, True),
        (twice("Ann", "Bob", contact(TEXT)), True),
        (twice("Dana", "Dana's mum", PHONE), True),
        (twice("John Smith", "John Smith Sr", PHONE), True),
        (twice("a/Dana", "b/Dana", DANA), True),
        ({"a/Dana.md": contact("Lawyer"), "b/Dana.md": contact("Neighbour")}, True),
        ({"A.md": contact(TEXT, sets="{a: 80}"), "A copy.md": contact(TEXT, sets="{a: 9}")}, True),
        ({"One.md": TEXT, "One copy.md": f"{TEXT}\n"}, True),
        ({"One.md": TEXT, "Two.md": f"{TEXT} and a little more"}, True),
        (twice("One", "One copy", f"---\ntier: core\n---\n{TEXT}"), True),
        (twice("One", "One copy") | {"Windows.md": "[[One copy]] [[One]]\r\n"}, True),
        (twice("People/Dana Reyes", "People/Lee Park", f"# Meetings\n{QUERY}"), False),
        (twice("Ann", "Ann Lee", contact("a", email="none")), False),
        ({"a/Notes.md": "Tomatoes", "b/Notes.md": "Taxes"}, False),
        (twice("A", "A 1", "") | twice("B", "B copy", "## Log\n"), False),
        ({"Templates/T.md": TEXT} | twice("A", "B"), False),
        (twice("daily/2027-01-01", "daily/2027-01-02"), False),
        (twice("A", "attachments/2027-01-01/A"), False),
        (twice("A", "A.sync-conflict-20270101-101010-ABC"), False),
    ],
)
def test_what_is_not_certain_is_left(home, write, contents, files, proposed):
    write(files)
    done = apply(home)
    assert (done.merged, bool(done.proposals)) == ([], proposed)
    assert {path: contents()[path].decode() for path in files} == files


def test_the_live_note_is_the_one_to_keep(home, write):
    write(twice("Backup 2026/Thesis", "Projects/Uni/Thesis"))
    assert apply(home).proposals[0].paths == ("Projects/Uni/Thesis.md", "Backup 2026/Thesis.md")


def merge(home, *paths):
    graph = Graph.of(home.index)
    return merge_notes(home.index, home.i18n, home.writer("merge", UPKEEP), graph, [paths])


def test_a_merge_that_was_asked_for_keeps_every_line_and_value(home, write):
    write({"A.md": contact("steam", role="CEO", sets="{squat: 95}")})
    write({"B.md": contact("tea", role="CFO", sets="{squat: 80}", paid="false")})
    assert merge(home, "A.md", "B.md") == {}
    added = "## Merged from B\n\n- role: CFO\n- sets:\n    squat: 80\n\ntea\n"
    assert home.vault.peek("A.md").endswith(f"paid: false\naliases:\n  - B\n---\nsteam\n\n{added}")


def test_merged_footnotes_and_links_lead_where_they_did(home, write):
    write({"A.md": "one[^1]\n\n[^1]: first\n", "B.md": "two[^1] [[B#^x]]\n\n[^1]: second\n"})
    assert merge(home, "A.md", "B.md") == {}
    merged = "two[^1-2] [[A#^x|B > ^x]]\n\n[^1-2]: second\n\n[^1]: first\n"
    assert home.vault.peek("A.md").endswith(merged)


def test_a_merge_whose_links_cannot_follow_changes_nothing(home, write, contents):
    write({"A.md": "one", "B.md": "two", "Latin.md": b"caf\xe9 [[B]]"})
    before = contents()
    assert "Latin.md" in merge(home, "A.md", "B.md")["A.md"]
    assert contents() == before


def test_maps_link_in_the_vaults_own_style(home, write):
    style = '{"useMarkdownLinks": true, "newLinkFormat": "relative"}'
    write({".obsidian/app.json": style, "a/One (1).md": "One", "a/Two.md": "Two"})
    assert apply(home).maps == []  # Until the vault has a folder for them.
    (home.vault.root / "MOC").mkdir()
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
    assert [hit.path for hit in search(home.index, "one").hits] == ["a/One.md"]
    write({"MOC/MOC-a.md": home.vault.peek("MOC/MOC-a.md").replace("a/One|One", "Renamed")})
    edited = home.vault.peek("MOC/MOC-b-2.md") + "My line\n"
    write({"MOC/MOC-b-2.md": edited, "b/3.md": ""})
    assert [hit.snippet for hit in search(home.index, "line").hits] == ["My line"]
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
    assert {hit.path for hit in search(home.index, "needle").hits} == set(list(AWKWARD)[:7])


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
    write({"attachments/x.md": "[[A]] [[Lost]]", "schema.json": BUILT_IN.read_text()})
    found = health.check(home.index)
    assert (found.score, found.orphans, found.broken_links) == (50, ["A.md"], [("A.md", "Gone")])
    assert found.invalid == [("B.md", "`description` is missing; `tags` is missing")]
    now.at = datetime(2027, 1, 1, 12, tzinfo=home.clock.zone).timestamp()
    record_score(home.store, found.score)
    write({"B.md": f"{card}[[A]]", "A.md": f"{card}[[B]]"})
    now.at += 86400
    trend = record_score(home.store, health.check(home.index).score)
    assert list(trend.items()) == [("2027-01-01", 50), ("2027-01-02", 100)]
