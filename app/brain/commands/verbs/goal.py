"""Lists /goal in the menu. It is a skill, so the agent carries it out."""

from brain.commands.base import Command, Group

COMMAND = Command(
    None,
    lambda i18n: i18n.gettext("Make a plan for a goal, and work through it"),
    is_skill=True,
    group=Group.PROJECTS,
)
