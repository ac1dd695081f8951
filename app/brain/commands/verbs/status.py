"""Shows what the session is doing, what is waiting, and any faults."""

from brain.agent.chat.pause import PAUSE
from brain.agent.claude.hooks import Cause
from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store import Bell
from brain.store.entries import Entries
from brain.store.turns import CHAT, Turns
from brain.vault import presence


def summary(home: Home) -> str:
    i18n, store = home.i18n, home.store
    today = home.vault.daily_note(home.clock.today())
    entries = Entries(store).count_in(today)
    lines = [
        _state(home),
        i18n.ngettext("{count} entry today", "{count} entries today", entries),
        i18n.gettext("Waiting to be filed: {count}", count=Entries(store).count_unfiled()),
        i18n.gettext("Model: {name}", name=home.models.name),
        *(f"⚠️ {fault}" for fault in home.alerts.faults().values()),
    ]
    return "\n".join(lines)


def _state(home: Home) -> str:
    i18n, store = home.i18n, home.store
    if store.is_disk_full():
        return i18n.gettext("The disk is full. Your messages wait until you free some space.")
    if presence.is_away(home.vault.root, store):
        return i18n.gettext("Waiting for the vault to come back.")
    if not store.has_listener(Bell.SESSION):
        return i18n.gettext("The session is down. Messages are still saved.")
    if Turns(store, CHAT).current():
        return i18n.gettext("Working.")
    match pause.cause if (pause := PAUSE.get(store)) else None:
        case None:
            return i18n.gettext("Ready.")
        case Cause.LOGGED_OUT:
            return i18n.gettext("Waiting for a login.")
        case Cause.LIMITED:
            return i18n.gettext("Waiting for the usage limit to reset.")
        case Cause.CRASHED:
            return i18n.gettext("The session is down. Messages are still saved.")
    return i18n.gettext("Waiting for the model's provider.")


COMMAND = Command(
    lambda home, _: Reply(summary(home)),
    lambda i18n: i18n.gettext("What is going on"),
    group=Group.SYSTEM,
)
