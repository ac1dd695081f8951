"""Declares /clear, which `agent/chat/controls.py` carries out."""

from brain.commands.base import Command, Group

COMMAND = Command(
    None, lambda i18n: i18n.gettext("Start a new conversation"), group=Group.CONVERSATION
)
