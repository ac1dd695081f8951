"""Answers /start, which Telegram sends when a chat is first opened, with three things to try."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.owners import HOUSEHOLD
from brain.store.outbox import Outbox
from brain.store.requests import Request
from brain.text import escaped


def run(home: Home, request: Request) -> Reply:
    i18n, me = home.i18n, home.owners.whose(request.address)
    if request.argument and request.address in me.chats[1:]:
        text = i18n.gettext(
            "This chat is {name}'s too. /household chooses where reminders come.",
            name=escaped(me.name),
        )
        return Reply(text)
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
    if household := HOUSEHOLD.get():
        text = i18n.gettext(
            "You share the notes with {names}: they can read all that you send me.",
            names=escaped(", ".join(person.name for person in household.others)),
        )
        paragraphs.insert(2, text)
    if request.argument and not me.is_admin:
        with home.owners.serving(None):
            text = i18n.gettext(
                "{name} has joined. /household lists everybody.", name=escaped(me.name)
            )
        Outbox(home.store).send(home.owners.admin, text)
    return Reply("\n\n".join(paragraphs))


# A pairing link or an invitation sends its code.
COMMAND = Command(run, takes=r"[\w-]{32}")
