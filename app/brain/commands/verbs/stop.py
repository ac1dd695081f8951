"""Declares /stop, which `agent/chat/controls.py` carries out."""

from brain.commands.base import Command, Group

COMMAND = Command(
    None,
    lambda i18n: i18n.gettext("Stop the work in progress"),
    takes=r"\d{1,9}",
    group=Group.CONVERSATION,
)
