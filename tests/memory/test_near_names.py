from brain.memory.matching.near_names import NEWEST, Names
from brain.memory.matching.words import words_in


def test_a_name_is_near_as_soon_as_its_note_comes_though_it_takes_a_removed_note_s_id(home):
    root, index = home.vault.root, home.index

    def near(typed):
        return list(index.read(lambda db: Names(db).near(words_in(typed)[0])))

    notes = [root / f"Note {n:03}.md" for n in range(NEWEST + 20)]
    for note in [root / "Abelardo.md", *notes]:
        note.write_text("")
    assert near("Abelrado") == ["abelardo"]
    for name, removed in (("Zanzibar", notes[-1:]), ("Montgomery", notes[5:-1])):
        for note in removed:
            note.unlink()
        (root / f"{name}.md").write_text(name)
        assert near(name[:3] + name[4:]) == [name.lower()]
    assert near("Abelrado") == ["abelardo"]
