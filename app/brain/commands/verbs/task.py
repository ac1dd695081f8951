"""Handles `task tick SUBJECT`, `task untick SUBJECT` and `task later SUBJECT [DAYS]`."""

from brain.commands.base import Command, Reply
from brain.commands.ticking import SUBJECT, Ticking
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    verb, subject, *days = request.argument.lower().split()
    ticking = Ticking(home, request.address)
    if verb == "tick":
        return ticking.tick(subject).reply()
    if verb == "untick":
        return ticking.untick_task(home.task_finder.find(subject)).reply()
    return ticking.put_off(subject, *map(int, days)).reply()


COMMAND = Command(
    run,
    button_only=True,
    takes=rf"(un)?tick {SUBJECT}|later {SUBJECT}( [1-9]\d?)?",
    once="later .+",
)
