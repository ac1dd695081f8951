from brain.commands.base import Command
from brain.commands.verbs.help import run

# A pairing link sends its code.
COMMAND = Command(run, takes=r"[\w-]{32}")
