from brain.commands.base import Command

COMMAND = Command(None, lambda words: words.gettext("Go back to an earlier conversation"))
