"""Declares /resume, which `agent/chat/controls.py` carries out."""

from brain.commands.base import Command, Group

COMMAND = Command(
    None,
    lambda i18n: i18n.gettext("Go back to an earlier conversation"),
    takes=r"[\w-]{1,36}",
    group=Group.CONVERSATION,
)
