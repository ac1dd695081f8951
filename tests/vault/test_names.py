import json
import unicodedata
from datetime import date

import pytest

from brain.agent.tools.notes import AppendNote, MoveNote, WriteNote
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT
from brain.vault.obsidian.settings import APP, DAILY_NOTES
from brain.vault.resolver import Resolver


def nfd(text):
    return unicodedata.normalize("NFD", text)


def save(home, path, text="one\n"):
    (home.vault.root / path).parent.mkdir(parents=True, exist_ok=True)
    (home.vault.root / path).write_text(text)


def run(home, tool):
    return tool.run(home.tool_context(home.writer("turn:1", AGENT)))


@pytest.mark.parametrize(
    ("on_disk", "asked"),
    [
        (nfd("Café/Zoë.md"), "Café/Zoë"),
        ("Café/Zoë.md", nfd("Café/Zoë.md")),
        (nfd("Люди/Андрей.md"), "люди/АНДРЕЙ"),
        ("People/Dana.MD", "people/dana"),
        ("ΟΔΟΣ.md", "οδος"),
    ],
)
def test_a_name_finds_its_file_however_the_disk_spells_it(home, on_disk, asked):
    save(home, on_disk)
    before = set(home.vault.root.rglob("*"))
    run(home, AppendNote(path=asked, text="two"))
    assert (home.vault.root / on_disk).read_text() == "one\n\ntwo\n"
    with pytest.raises(VaultError, match="already exists"):
        run(home, WriteNote(path=asked, content="three"))
    assert set(home.vault.root.rglob("*")) == before
    assert Resolver([on_disk]).resolve(asked, "") == on_disk


def test_a_new_or_moved_note_goes_into_the_folder_that_exists(home):
    save(home, nfd("Café/Menu.md"))
    run(home, WriteNote(path="café/Crème", content="x"))
    run(home, MoveNote(path="Café/menu", to="CAFÉ/MENU"))
    found = {str(file.relative_to(home.vault.root)) for file in home.vault.root.glob("[Cc]*/*")}
    assert found == {f"{nfd('Café')}/Crème.md", f"{nfd('Café')}/MENU.md"}


def test_a_name_that_could_mean_two_files_or_another_word_finds_none(home):
    for path in ("Plan.md", "PLAN.md", "Maße.md"):
        save(home, path, path)
    found = [home.vault.peek(path) for path in ("PLAN.md", "plan.md", "Masse.md")]
    assert found == ["PLAN.md", "", ""]
    with pytest.raises(VaultError, match="already exists"):
        run(home, WriteNote(path="Masse", content="One file on a Mac"))


def test_daily_notes_go_into_their_folder_however_it_is_spelt(home):
    save(home, DAILY_NOTES, json.dumps({"folder": "Journée"}))
    save(home, nfd("journée/2027-01-01.md"))
    path = home.vault.daily_note(date(2027, 1, 2))
    assert (path, home.vault.day_of(path)) == (nfd("journée/2027-01-02.md"), date(2027, 1, 2))


def test_excluded_files_are_matched_as_obsidian_does(home):
    filters = [" archive/ ", "Été (old)", r"/\.draft\.md$/", "/(?<y>19..)-/", "/(/", "", None]
    save(home, APP, json.dumps({"userIgnoreFilters": filters}))
    excluded = ["Archive/a.md", nfd("Été (old)/a.md"), "a/b.DRAFT.md", "a/1999-01.md"]
    others = ["Work/Archive/a.md", "Archive.md", "draft.md", "(.md"]
    assert list(filter(home.vault.settings.is_excluded, excluded + others)) == excluded
