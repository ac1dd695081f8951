from brain.commands.base import Command

COMMAND = Command(
    None, lambda words: words.gettext("Review the changes in the workspace"), is_skill=True
)
