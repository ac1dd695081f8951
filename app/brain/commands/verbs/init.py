"""Lists /init in the menu. It is a skill, so the agent carries it out."""

from brain.commands.base import Command, Group

COMMAND = Command(
    None,
    lambda i18n: i18n.gettext("Write a CLAUDE.md for the workspace or the vault"),
    is_skill=True,
    group=Group.PROJECTS,
)
