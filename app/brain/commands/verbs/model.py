"""Declares /model, which `agent/chat/controls.py` carries out."""

from brain.commands.base import Command, Group

COMMAND = Command(
    None,
    lambda i18n: i18n.gettext("Show or switch the model"),
    takes=r"\S+",
    group=Group.CONVERSATION,
)
