"""Answers /start, which Telegram sends when a chat is first opened, with the help."""

from brain.commands.base import Command
from brain.commands.verbs.help import run

# A pairing link sends its code.
COMMAND = Command(run, takes=r"[\w-]{32}")
