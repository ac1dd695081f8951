"""A press on a button under an approval or a question."""

from brain.agent.gate import approvals
from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    number, _, choice = request.argument.partition(" ")
    if label := approvals.press(home.store, request.origin, number, choice):
        return Reply(toast=label, spent=True)
    return Reply(toast=home.i18n.gettext("This button is no longer valid."), spent=True)


COMMAND = Command(run, button_only=True)
