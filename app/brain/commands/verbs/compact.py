from brain.commands.base import Command

COMMAND = Command(
    None, lambda words: words.gettext("Shorten the conversation so far"), takes_no_text=True
)
