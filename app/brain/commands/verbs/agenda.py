"""Handles a button that opens a page of `/today` as a new message."""

from dataclasses import replace

from brain.commands.base import Command, Reply
from brain.commands.verbs import today
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    return replace(today.run(home, request), in_place=False)


COMMAND = Command(run, button_only=True, takes=today.PAGE)
