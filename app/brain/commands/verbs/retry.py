from brain.commands.base import Command, Reply
from brain.commands.waiting import take_up
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    words = home.words
    if count := take_up(home.store):
        return Reply(
            words.ngettext("Trying {count} message again.", "Trying {count} messages again.", count)
        )
    return Reply(words.gettext("Nothing is waiting."))


COMMAND = Command(run, lambda words: words.gettext("Try again whatever is waiting"))
