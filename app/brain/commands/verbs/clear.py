from brain.commands.base import Command

COMMAND = Command(None, lambda words: words.gettext("Start a new conversation"), takes_no_text=True)
