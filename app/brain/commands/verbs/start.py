from brain.commands.base import Command
from brain.commands.verbs.help import run

COMMAND = Command(run)
