from brain.commands.base import Command

COMMAND = Command(None, lambda i18n: i18n.gettext("Start a new conversation"), takes_no_text=True)
