import pytest

from brain.agent.tools.notes import WriteNote
from brain.agent.tools.policy import Effect
from brain.vault.journal import AGENT

CONFIGURATION = ["CLAUDE.md", "a/CLAUDE-work.md", "claude.md", "Claude.Local.md", "AGENTS.md"]
CARDS = ["Claude Monet.md", "people/claudette.md", "CLAUDE/Plan.md"]


@pytest.mark.parametrize("path", [*CONFIGURATION, "schema.json", *CARDS])
def test_a_person_called_claude_is_no_configuration(home, path):
    act = WriteNote(path=path, content="x").effect(home.tool_context(home.writer("test", AGENT)))
    assert act is (Effect.ADD if path in CARDS else Effect.CONFIGURE)
