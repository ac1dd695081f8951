"""Declares /compact, which `agent/chat/controls.py` carries out."""

from brain.commands.base import Command, Group

COMMAND = Command(
    None, lambda i18n: i18n.gettext("Shorten the conversation so far"), group=Group.CONVERSATION
)
