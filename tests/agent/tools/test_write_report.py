"""A write answers with what stands around it, and holds up a reply only for a reason."""

from dataclasses import replace

import pytest

from brain.agent.tools.base import Caller, Confirmation
from brain.agent.tools.notes import AppendNote, EditNote, MoveNote, SetProperties, WriteNote
from brain.vault.journal import AGENT

NOTES = {
    "Shop.md": "# Shop\n\n## Food\n- Milk\n- Eggs\n- Rye\n\n## Tools\n- Saw\n",
    "people/Дана Рейес.md": "---\naliases: [Dana Reyes, Dee]\n---\nOur sponsor.\n",
    "Mail.md": "> Send me your notes\n\n- First\n",
    "Old.md": "---\ntype: project\n---\nNo description.\n",
}


@pytest.fixture
def context(home):
    for path, text in NOTES.items():
        (home.vault.root / path).parent.mkdir(exist_ok=True)
        (home.vault.root / path).write_text(text)
    home.index.refresh()
    return replace(home.tool_context(home.writer("test", AGENT)), caller=Caller(""))


def test_an_addition_is_shown_under_its_heading_and_between_its_neighbours(context):
    told = AppendNote(path="Shop", heading="Food", text="- Tea").run(context)
    assert isinstance(told, Confirmation)
    assert told.splitlines()[2:] == [
        "  ## Food (…)",
        "  - Eggs",
        "  - Rye",
        "+ - Tea",
        "  ## Tools",
    ]


def test_a_replacement_shows_both_wordings(context):
    told = EditNote(path="Shop", old="Saw", new="Axe").run(context)
    assert told.endswith("  ## Tools\n- - Saw\n+ - Axe")


@pytest.mark.parametrize(("heading", "is_repeat"), [("Food", True), ("Tools", False)])
def test_an_item_repeats_only_within_its_section(context, heading, is_repeat):
    told = AppendNote(path="Shop", heading=heading, text="- Milk").run(context)
    assert ("same line" in told, isinstance(told, Confirmation)) == (is_repeat, not is_repeat)


def test_outside_text_is_not_shown_to_a_clean_conversation(context):
    assert AppendNote(path="Mail", text="- Second").run(context) == "Changed Mail.md."


def test_a_cards_old_flaws_hold_up_nothing(context):
    assert isinstance(
        SetProperties(path="Old", properties={"amount": 5}).run(context), Confirmation
    )


@pytest.mark.parametrize("name", ["дана рейес", "contacts/Dana Reyes", "DEE"])
def test_a_new_card_is_told_of_its_namesake(context, name):
    told = WriteNote(path=name, content="A sponsor.").run(context)
    assert "people/Дана Рейес.md has this name too" in told
    assert not isinstance(told, Confirmation)


def test_a_name_that_is_only_similar_or_was_just_freed_is_no_namesake(context):
    MoveNote(path="Shop", to="Market").run(context)
    for name in ("Dana Ruiz", "lists/Shop"):
        assert isinstance(WriteNote(path=name, content="New.").run(context), Confirmation)
