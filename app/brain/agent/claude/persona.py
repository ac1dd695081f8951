"""Reads who the agent is, and how it files."""

from brain.agent.claude.launch import PLUGIN
from brain.errors import SetupError, Translatable
from brain.vault.markdown import frontmatter

PERSONA = (PLUGIN.with_name("persona.md"), PLUGIN / "skills/filing/SKILL.md")


def persona() -> str:
    """Return the persona and the filing skill, which replace Claude Code's coding prompt."""
    texts = [frontmatter.split(f.read_text("utf-8"))[1] if f.is_file() else "" for f in PERSONA]
    for file, text in zip(PERSONA, texts, strict=True):
        if not text.strip():
            raise SetupError(
                Translatable(
                    "The persona is missing: {path}. Install Second Brain again.", path=file
                )
            )
    return "\n".join(texts)
