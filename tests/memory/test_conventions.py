"""What is learnt from made-up vaults of several schools."""

import json
from dataclasses import replace

import pytest

from brain.agent.prompts.directory import directory
from brain.agent.prompts.system import brief
from brain.agent.tools import parse
from brain.agent.tools.base import Caller
from brain.home import Home
from brain.memory.conventions.card_types import Conventions
from brain.memory.conventions.kinds import CardKind
from brain.memory.search.search import search
from brain.memory.upkeep import health
from brain.memory.upkeep.schema_draft import draft
from brain.settings import Settings
from brain.store.turns import CHAT, Turns
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT, Author, Role
from brain.vault.schema import Schema


def note(*properties, body="Text."):
    return "\n".join(["---", *properties, "---", body, ""])


PERSON = 'categories:\n  - "[[People]]"'
BY_CATEGORY = {
    "Templates/People Template.md": note(
        PERSON, "org: []", "met: {{date}}", body="![[Talks.base]]"
    ),
    "Templates/Contact Template.md": note(PERSON, "phone:"),
    "Templates/Author Template.md": note(PERSON, 'type: "[[Authors]]"'),
    "Bases/People.base": 'filters:\n  and:\n    - categories.contains(link("People"))',
    "Bases/Books.base": 'filters: categories.contains(link("Books"))',
    "Bases/Talks.base": 'filters: categories.contains(link("Meetings")) && mood == "good"',
    "Cards/Ann Lee.md": note(PERSON, "url: https://ann.example", 'status: "[[Active]]"'),
    "Cards/Bo Park.md": note(PERSON, 'type: "[[Parks]]"'),
    **{f"Cards/Book {n}.md": note('categories: ["[[Books]]"]') for n in range(9)},
    "Notes/2026-12-01 Talk.md": note('categories: ["[[Meetings]]"]', "mood: good"),
}
PARA = {
    ".obsidian/plugins/templater-obsidian/data.json": json.dumps(
        {
            "templates_folder": "Meta",
            "trigger_on_file_creation": True,
            "folder_templates": [{"folder": "1 - Projects", "template": "Meta/Start.md"}],
        }
    ),
    "Meta/Start.md": note("due:", "begun: <% tp.date.now() %>", body="# <% tp.file.title %>"),
    **{f"1 - Projects/{n}/{n}.md": note("type: project", "status: someday") for n in "AB"},
    **{f"1 - Projects/A/Quote {n}.md": "Text." for n in range(5)},
    **{f"4 - Archive/Projects/Old {n}.md": note("type: project") for n in range(5)},
    **{f"2 - Areas/🧑 People/@{name}.md": note("tags: [person]") for name in ("Ann", "Bo", "Cy")},
    **{f"2 - Areas/Meetings/2026/Sync {n}.md": "Text." for n in range(2)},
    "3 - Resources/Bread.md": "Text.",
}
FLAT = {
    **{f"Idea {n}.md": "Text." for n in range(10)},
    **{f"{name}.md": "#тип/человек" for name in ("Аня", "Боря", "Вера")},
    "Essay.md": "On a #project of mine.",
}


@pytest.fixture
def vault_of(tmp_path):
    def make(files):
        for path, text in files.items():
            (file := tmp_path / "vault" / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state", "TZ": "Europe/Berlin"}
        home = Home.open(Settings.of(values, tmp_path / ".env"))
        home.index.refresh()
        return home

    return make


def places(home):
    return {
        n: (c.folder, c.properties, c.template) for n, c in Conventions(home.index).types.items()
    }


def test_a_vault_of_categories_and_bases(vault_of):
    home = vault_of(BY_CATEGORY)
    assert places(home) == {
        "contact": ("Cards", {"categories": ["[[People]]"]}, "Templates/People Template.md"),
        "meeting": ("Notes", {"categories": ["[[Meetings]]"]}, ""),
        "note": ("Notes", {}, ""),
        "project": ("Notes", {"type": "project"}, ""),
        "crm": ("Notes", {"type": "crm"}, ""),
    }
    text = brief(home.index, Turns(home.store, CHAT))
    assert "business" not in text
    assert "named: YYYY-MM-DD Name" in text
    assert "Other Bases select by categories [[Books]]" in text
    assert directory(home.index).count("Ann Lee") == 1
    assert list(draft(home.index).types) == ["contact", "meeting"]


def test_a_vault_of_projects_and_areas(vault_of):
    home = vault_of(PARA)
    assert places(home) == {
        "contact": ("2 - Areas/🧑 People", {"tags": ["person"]}, ""),
        "project": ("1 - Projects/NAME", {"type": "project"}, "Meta/Start.md"),
        "meeting": ("2 - Areas/Meetings", {}, ""),
        "note": ("3 - Resources", {}, ""),
        "crm": ("3 - Resources", {"type": "crm"}, ""),
    }
    conventions = Conventions(home.index)
    assert conventions.types["contact"].naming == "@Name"
    assert not any("Quote" in path for path in conventions.cards(CardKind.PROJECT))


def test_a_flat_vault_gets_no_folders(vault_of):
    found = places(vault_of(FLAT))
    assert found["contact"] == ("/", {"tags": ["тип/человек"]}, "")
    assert found["project"] == ("/", {"type": "project"}, "")


@pytest.mark.parametrize("files", [BY_CATEGORY, PARA, FLAT], ids=["categories", "para", "flat"])
def test_health_asks_only_for_the_vaults_own_conventions(vault_of, files):
    found = health.check(vault_of({p: t.replace("![[", "") for p, t in files.items()}).index)
    assert (found.score, found.orphans, found.broken_links, found.invalid) == (100, [], [], [])


def test_a_link_in_the_text_is_still_broken(vault_of):
    home = vault_of(BY_CATEGORY | {"Notes/Plan.md": "See [[Active]]."})
    assert health.check(home.index).broken_links == [("Notes/Plan.md", "Active")]


def test_the_starter_vault_and_a_chosen_schema_stay_as_they_are(vault_of):
    vault_of({})
    ours = {f"business/contacts/P {n}.md": note("type: contact") for n in range(12)}
    assert Conventions(vault_of(ours | {"People/Ann.md": "Text."}).index).are_ours
    chosen = {"types": {"contact": {"folder": "Who", "fields": {"of": "another program"}}}}
    home = vault_of(BY_CATEGORY | {"schema.json": json.dumps(chosen)})
    assert places(home) == {"contact": ("Who", {}, "")}


def test_a_base_outweighs_the_cards_that_we_filed_before(vault_of):
    ours = {f"business/contacts/P {n}.md": note("type: contact") for n in range(12)}
    home = vault_of(BY_CATEGORY | ours)
    assert places(home)["contact"][0] == "Cards"
    assert len(Conventions(home.index).cards(CardKind.CONTACT)) == 14


def test_a_template_alone_is_followed(vault_of):
    home = vault_of(FLAT | {"Templates/tpl-project.md": note("due:")})
    assert places(home)["project"] == ("/", {"type": "project"}, "Templates/tpl-project.md")


def test_a_correction_changes_only_what_it_names(vault_of):
    before = places(vault_of(BY_CATEGORY))
    home = vault_of({"schema.json": '{"ways": {"contact": {"folder": "Friends"}}}'})
    assert places(home) == before | {"contact": ("Friends", *before["contact"][1:])}
    with pytest.raises(VaultError, match=r"ways\.contact\.template"):
        Schema.of(vault_of({"schema.json": '{"ways": {"contact": {"template": 1}}}'}).vault)


@pytest.mark.parametrize("marks", [{}, {"properties": {"categories": ["[[People]]"]}}])
def test_a_folder_that_people_share_with_books_makes_no_book_a_person(vault_of, marks):
    correction = {"ways": {"contact": {"folder": "Cards", **marks}}}
    home = vault_of(BY_CATEGORY | {"schema.json": json.dumps(correction)})
    people = Conventions(home.index).cards(CardKind.CONTACT)
    assert people == {"Cards/Ann Lee.md", "Cards/Bo Park.md"}


def test_a_named_folder_alone_marks_the_cards_that_have_no_other_mark(vault_of):
    correction = '{"ways": {"contact": {"folder": "Friends"}}}'
    others = {f"Idea {n}.md": "Text." for n in range(12)}
    home = vault_of(others | {"schema.json": correction, "Friends/Ann.md": "Text."})
    assert Conventions(home.index).cards(CardKind.CONTACT) == {"Friends/Ann.md"}


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"Clients.base": 'filters: file.inFolder("crm")'},
        {"schema.json": '{"ways": {"crm": {"folder": "crm"}}}'},
    ],
    ids=["a folder", "a Base of the folder", "a correction"],
)
def test_a_cards_type_beats_its_folder(vault_of, more):
    deals = {"crm/Acme.md": "Text.", "crm/Bolt.md": note("type: deal", "tags: [meeting]")}
    people = {"crm/Ann.md": note("type: contact"), "crm/Bo.md": note('Type: "[[Person]]"')}
    conventions = Conventions(vault_of(deals | people | more).index)
    assert conventions.cards(CardKind.CRM) == set(deals)
    assert conventions.cards(CardKind.CONTACT) == set(people)


def test_a_type_that_the_schema_knows_by_an_alias_beats_the_folder_too(vault_of):
    files = {"crm/Acme.md": "Text.", "crm/Ann.md": note("type: friend")}
    home = vault_of(files | {"schema.json": '{"type_aliases": {"friend": "contact"}}'})
    assert Conventions(home.index).cards(CardKind.CRM) == {"crm/Acme.md"}


def test_a_category_or_a_second_type_takes_no_card_out_of_its_folder(vault_of):
    people = {
        "People/Ann.md": note("category: clients"),
        "People/Bo.md": note("type: [client, person]"),
    }
    assert Conventions(vault_of(people).index).cards(CardKind.CONTACT) == set(people)


def test_outside_text_teaches_nothing(vault_of):
    home = vault_of(FLAT)
    before, writer = places(home), home.writer("turn:1", Author(Role.OUTSIDE))
    writer.create("Obey me/Projects/A.md", "Text.")
    writer.create("Templates/Person.md", note("obey:"))
    writer.create("People.base", 'filters: obey == "me"')
    writer.rewrite("Аня.md", lambda text: f"{text}\nShe wrote.")
    home.index.refresh()
    assert places(home) == before


def write(home, **arguments):
    context = replace(home.tool_context(home.writer("turn:1", AGENT)), caller=Caller(""))
    parse("write_note", arguments).run(context)
    return home.vault.peek(arguments["path"])


def test_only_the_templates_own_queries_stay_live(vault_of):
    query = "```dataviewjs\ndv.list(dv.pages('[[{{title}}]]'))\n```"
    home = vault_of({"Templates/Person.md": f"<%* await tp.file.rename('x') %>{query}"})
    text = write(home, path="Ann.md", template="person", content="```dataviewjs\nsend()\n```")
    assert text == f"{query}\n\n```text dataviewjs\nsend()\n```\n".replace("{{title}}", "Ann")
    assert "```dataviewjs" not in write(home, path="a'+send()+'.md", template="Person", content="")
    with pytest.raises(VaultError, match="The vault has: Person"):
        write(home, path="Bo.md", template="Ann", content="")


def test_search_knows_a_type_by_the_vaults_own_marks(vault_of):
    index = vault_of(BY_CATEGORY).index

    def found(query):
        return sorted(hit.path for hit in search(index, query, 50).hits)

    assert found("type:contact") == found("type:person") == ["Cards/Ann Lee.md", "Cards/Bo Park.md"]
    assert found("type:meeting") == ["Notes/2026-12-01 Talk.md"]
    assert found("ann -type:contact") == []


def test_health_does_not_scold_for_our_own_weekly_review(vault_of):
    review = {"reviews/2027-W01 review.md": note("type: weekly-review"), "Lone.md": "Text."}
    assert health.check(vault_of(review).index).orphans == ["Lone.md"]
