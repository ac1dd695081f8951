"""Handles the button that saves the words of a /note, when they were meant as a new note."""

from brain.capture.message import Message
from brain.commands.base import Command, Reply, stale_button
from brain.home import Home
from brain.store.requests import Request, Requests


def run(home: Home, request: Request) -> Reply:
    said = Requests(home.store).numbered(int(request.argument))
    if not said or (said.name, said.address) != ("note", request.address):
        return stale_button(home.i18n)
    message = Message(
        origin=said.address,
        id=said.message_id or 0,
        sent_at=home.clock.now(),
        kind="text",
        text=said.argument,
    )
    home.intake.accept(f"{said.key}:kept", message)
    return Reply(toast=home.i18n.gettext("Saved."), spent=True)


COMMAND = Command(run, button_only=True, takes=r"\d{1,9}")
