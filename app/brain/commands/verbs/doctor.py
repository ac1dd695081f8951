"""Runs the doctor's checks now, and replies with the report."""

from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    import asyncio

    return Reply(asyncio.run(home.doctor.examine()).text)


COMMAND = Command(run, lambda i18n: i18n.gettext("Check that everything works"), group=Group.SYSTEM)
