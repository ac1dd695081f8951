"""Shows where each kind of card is filed, and with which properties and template."""

from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    from brain.memory.conventions.card_types import Conventions
    from brain.memory.conventions.describe import in_words
    from brain.vault.schema import Schema

    Schema.of(home.vault)  # Says what is wrong, if it cannot be read.
    home.index.watch()
    home.index.refresh()
    return Reply(in_words(Conventions(home.index), home.i18n))


COMMAND = Command(run, lambda i18n: i18n.gettext("How I file in your vault"), group=Group.NOTES)
