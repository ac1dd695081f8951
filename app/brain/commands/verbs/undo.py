from brain.commands.base import Command, Reply
from brain.commands.undoing import undo
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    outcome = undo(home, request.argument or None, request.address)
    return Reply(outcome.text, spent=outcome.whole)


COMMAND = Command(
    run, lambda i18n: i18n.gettext("Undo the last change"), takes=r"[a-z]+:\S+|import", once=""
)
