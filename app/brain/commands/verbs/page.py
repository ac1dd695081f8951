"""Handles a button that turns a note's page, in place."""

from dataclasses import replace

from brain.commands.base import Reply
from brain.commands.verbs import open as open_note
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    return replace(open_note.run(home, request), in_place=True)


COMMAND = replace(open_note.COMMAND, run=run)
