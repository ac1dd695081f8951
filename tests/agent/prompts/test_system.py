import pytest

from brain.agent.claude import persona
from brain.agent.prompts import system
from brain.errors import SetupError
from brain.store.turns import Turns
from brain.units.runtime import preflight


@pytest.mark.parametrize("content", [None, " \n"])
def test_nothing_starts_without_the_persona(home, tmp_path, monkeypatch, content):
    if content:
        (tmp_path / "persona.md").write_text(content)
    monkeypatch.setattr(persona, "PERSONA", (tmp_path / "persona.md",))
    with pytest.raises(SetupError, match="persona is missing"):
        preflight.check(home.settings)


def test_huge_or_broken_standing_notes_leave_the_brief_small(home):
    (home.vault.root / "MEMORY.md").write_bytes(b"\xff fact\n" * 100_000)
    (home.vault.root / "schema.json").write_text("{oops")
    for number in range(100):
        (home.vault.root / f"{number}.md").write_text("---\ntier: core\n---\n" + "word " * 1000)
    text = system.brief(home.index, Turns(home.store))
    assert len(text) < 25_000
    assert "schema.json is not valid" in text
