from brain.commands.base import Command

COMMAND = Command(None, lambda words: words.gettext("Stop the work in progress"))
