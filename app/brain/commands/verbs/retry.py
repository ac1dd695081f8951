"""Retries at once whatever is waiting after a failure."""

from brain.commands.base import Command, Group, Reply
from brain.commands.retry_all import retry_all
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    i18n = home.i18n
    if count := retry_all(home.store):
        return Reply(
            i18n.ngettext("Trying {count} message again.", "Trying {count} messages again.", count)
        )
    return Reply(i18n.gettext("Nothing is waiting."))


COMMAND = Command(
    run, lambda i18n: i18n.gettext("Try again whatever is waiting"), group=Group.SYSTEM
)
