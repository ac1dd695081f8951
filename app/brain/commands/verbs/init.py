from brain.commands.base import Command

COMMAND = Command(
    None,
    lambda words: words.gettext("Write a CLAUDE.md for the workspace or the vault"),
    is_skill=True,
)
