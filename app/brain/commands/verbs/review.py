"""Lists /review in the menu. It is a skill, so the agent carries it out."""

from brain.commands.base import Command, Group

COMMAND = Command(
    None,
    lambda i18n: i18n.gettext("Review the changes in the workspace"),
    is_skill=True,
    group=Group.PROJECTS,
)
