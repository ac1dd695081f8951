"""Records a press on a button under an approval or a question."""

from brain.commands.base import Command, Reply, stale_button
from brain.home import Home
from brain.store.approvals import Approvals
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    number, place = map(int, request.argument.split())
    if label := Approvals(home.store).press(request.address, number, place):
        return Reply(toast=label, spent=True)
    return stale_button(home.i18n)


COMMAND = Command(run, button_only=True, takes=r"\d{1,9} \d{1,3}")
