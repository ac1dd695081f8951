from brain.commands.base import Command

COMMAND = Command(None, lambda words: words.gettext("Show or switch the model"))
