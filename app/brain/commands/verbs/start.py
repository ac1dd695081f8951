"""Answers /start, which Telegram sends when a chat is first opened, with three things to try."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    i18n = home.i18n
    tries = [
        i18n.gettext("Tell me something: “Met Dana from Northwind, she wants a quote by Friday”"),
        i18n.gettext("Ask for a reminder: “Remind me tomorrow at 9 to call the bank”"),
        i18n.gettext("Ask for it back: “What did Dana want?”"),
    ]
    paragraphs = [
        i18n.gettext(
            "I am your second brain. Write or speak to me, and I file it in your notes and bring "
            "it back when you need it. Three things to try:"
        ),
        "\n".join(f"{number}. {text}" for number, text in enumerate(tries, 1)),
        i18n.gettext("/help lists the commands."),
        i18n.gettext(
            "**But first, who are you?** Tell me your name, what you do, and who and what matters "
            "to you these days. I will remember it."
        ),
    ]
    return Reply("\n\n".join(paragraphs))


# A pairing link sends its code.
COMMAND = Command(run, takes=r"[\w-]{32}")
