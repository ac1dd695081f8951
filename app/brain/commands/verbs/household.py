"""Lists the people who share the vault, and says how to change that."""

from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.owners import Person
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import escaped


def run(home: Home, request: Request) -> Reply:
    i18n, owners = home.i18n, home.owners
    me, people = owners.whose(request.address), owners.people
    verb, _, number = request.argument.partition(" ")
    if verb == "here" and int(number) in (chats := {each.chat: each for each in me.chats}):
        owners.choose_main_chat(chats[int(number)])
        me, people = owners.whose(request.address), owners.people
    ways = [
        i18n.gettext("`/name Sam` changes what I call you."),
        i18n.gettext("/link joins your account in another chat app to this one."),
    ]
    if me.is_admin:
        ways.append(i18n.gettext("`/invite Sam` lets somebody in. They will share all your notes."))
    buttons = [
        Button(
            i18n.gettext("Remind me in {channel}", channel=chat.capabilities.title),
            f"household here {chat.chat}",
        )
        for chat in me.chats
        if chat != me.main_chat
    ]
    for person in people[1:] if me.is_admin else []:
        buttons.append(
            Button(i18n.gettext("Remove {name}", name=person.name), f"dismiss {person.id}")
        )
    text = "\n\n".join("\n".join(lines) for lines in ([_line(home, p) for p in people], ways))
    return Reply(text, [[button] for button in buttons], in_place=True)


def _line(home: Home, person: Person) -> str:
    facts = [f"👤 **{escaped(person.name)}**"]
    if person.is_admin:
        facts.append(home.i18n.gettext("admin"))
    for chat in person.chats:
        title = chat.capabilities.title
        facts.append(f"⏰ {title}" if chat == person.main_chat else title)
    return " · ".join(facts)


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Who uses this brain; invite somebody"),
    takes=r"here \d{1,19}",
    group=Group.SYSTEM,
)
